import json

import anyio
import pytest
from mcp import Client

from readback.surfaces import server


def with_client(machine, use, **options):
    async def run():
        async with Client(server.build(machine.gate), **options) as client:
            return await use(client)

    return anyio.run(run)


@pytest.mark.parametrize("options", [{}, {"mode": "legacy"}])
def test_sixteen_read_only_tools_take_under_8000_characters(machine, options):
    tools = with_client(machine, lambda client: client.list_tools(), **options).tools
    assert len(tools) == 16
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert sum(len(t.name + t.description + json.dumps(t.input_schema)) for t in tools) < 8_000


def test_the_prompts_name_real_tools(machine):
    async def texts(client):
        names = [prompt.name for prompt in (await client.list_prompts()).prompts]
        return {name: (await client.get_prompt(name)).messages[0].content.text for name in names}

    prompts = with_client(machine, texts)
    assert ("get_briefing" in prompts["briefing"], "list_sessions" in prompts["waiting"]) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("list_sessions", {"projcet": "shop"}, "no parameter 'projcet'"),
        ("list_sessions", {"limit": 1001}, "limit"),
        ("list_sessions", {"when": "soonish"}, "Use today"),
        ("list_sessions", {"project": "shopp"}, "Near names: shop"),
        ("search_history", {}, "query"),
        ("search_history", {"query": "x" * 5_000_000}, "2000"),
        ("read_session", {"session": "9f2c"}, "list_sessions"),
        ("show_operation", {"id": "toolu_none"}, "list_file_changes"),
        ("get_session_summary", {"session": "current"}, "list_sessions"),
        ("no_such_tool", {}, "get_briefing"),
    ],
)
def test_a_bad_call_is_an_error_that_names_the_next_step(machine, tool, arguments, named):
    machine.session().turn("Plan the release")
    told = machine.tool(tool, **arguments)
    assert told.failed
    assert named in told.text


def test_arguments_as_models_send_them_are_understood(machine):
    machine.session().turn("Plan the release")
    assert (
        "Plan the release"
        in machine.tool("list_sessions", limit="5", project=None, state="Done").text
    )
    assert "Plan the release" in machine.tool("search_history", query="launch", also="release").text


def test_the_server_exits_when_its_input_closes(machine):
    assert machine.spawn("serve") == (0, "", "")
