import pytest

from readback.language.code import defined_names


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("class Cart(Base):\n    async def total(self):", ["Cart", "total"]),
        ("type Store struct {\n}\nfunc (s *Store) Get(k string) {", ["Store", "Get"]),
        ("export default async function load() {}\nconst sum = (a, b) => a", ["load", "sum"]),
        ("export interface Row {}\nexport type Id = string", ["Row", "Id"]),
        ("class A {\r\n  render(props) {\r\n", ["A", "render"]),
        (
            "pub(crate) fn parse<T>(x: T) {}\npub struct Span;\nenum Kind {",
            ["parse", "Span", "Kind"],
        ),
        ("public List<Item> findAll(int page) throws IOException {", ["findAll"]),
        ("public sealed class Job\n{\n  public async Task<int> Run()\n  {", ["Job", "Run"]),
        ("static char *read_line(FILE *in)\n{", ["read_line"]),
        ("module Billing\n  def self.paid?\n  end", ["Billing", "paid?"]),
        ("defmodule App.Mailer do\n  defp send(to) do", ["App.Mailer", "send"]),
        ("data class User(val id: Int)\nfun main() {", ["User", "main"]),
        ("cleanup() {\n  rm x\n}", ["cleanup"]),
    ],
)
def test_definitions_are_found_in_each_language(source, names):
    assert defined_names(source) == names


@pytest.mark.parametrize(
    "source",
    [
        "if (ready) {\n} else if (late) {\nwhile (x) {\nswitch (y) {",
        "const limit = 5\nconst total = (a + b) * 2",
        "class names are capitalised\ntype the password here\nfunction calls are slow",
        "# def old():\n// func gone() {",
        "describe('cart', () => {\nreturn build(x);\ngo func() {",
    ],
)
def test_statements_comments_and_prose_define_nothing(source):
    assert defined_names(source) == []


def test_at_most_twenty_distinct_names_are_returned():
    source = "".join(f"def f{n // 2}():\n" for n in range(100))
    assert defined_names(source) == [f"f{n}" for n in range(20)]
