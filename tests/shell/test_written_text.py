import re

import pytest

from readback.shell.written import without_written_text


# Guillemets mark the text that must go.
@pytest.mark.parametrize(
    "marked",
    [
        "cat > a.py <<'EOF'\n«x = 1\ny = \"it's\"»\nEOF\npython a.py",
        "cat <<EOF >> a\n«text»\nEOF",
        "cat <<-END | sudo tee /etc/x >/dev/null\n«\ttext»\n\tEND",
        "cat > a <<A && cat > b <<B\n«one»\nA\n«two»\nB",
        "cat > a <<EOF\r\n«text\r»\nEOF\r\nls",
        "cat > a <<EOF\n«never closed»",
        "cat > a <<EOF\n«  EOF\nmore»\nEOF",
        "git apply <<'P'\n«+line»\nP",
        "patch -p1 <<P\n«+line»\nP",
        "git apply <(echo «'+line'»)",
        "tee a <<< «'text'»",
        "base64 -d <<< «dGV4dA==» > a",
        'echo «"a > b" c» > a && cat a',
        "echo «text»>a",
        "> a echo «text»",
        "echo «one» > a «two»",
        "echo -n «text» | base64 | tee -a a",
        "printf «'%s\\n' text» 1>> a",
        "/bin/echo «text» &> a",
        "echo «text» |\n  sudo dd of=a",
        "{ echo «one»; echo «two»; } > a; echo done",
        "(echo «one»\necho «two») | tee a",
        "for i in 1 2; do echo «line»; done > a",
        "if true; then echo «text» > a; fi",
        "case $x in a) echo «text» > a;; esac",
        "f() { echo «text» > a; }",
        "exec > a; echo «text»",
        "sed -i «'s/old/new/'» a.py b.py",
        "sed -i '' «'s/old/new/g'» a.py",
        "gsed -E -i.bak -e «s/a/b/» -e «'3a\\\nnew line'» a",
        "sed --in-place «--expression=s/a/b/» a",
        "sed «'s/a/b/'» in > out",
        "cat in | sed «'s/a/b/'» | tee out",
        "find . -name '*.go' -exec sed -i «'s/a/b/'» {} +",
        "git grep -l old | xargs sed -i «'s/old/new/'»",
        "ssh host 'sed -i «s/a/b/» f'",
        "docker exec db sed -i «'s/a/b/'» f",
        "perl -pi -e «'s/a/b/'» f",
        "perl -0777 -i.bak -pe «'s/a/b/'» f",
        "sd «old» «new» a.rs",
        "gawk -i inplace «'{sub(/a/, \"b\")} 1'» f",
        "x=$(echo «text» > a)",
        "x=`echo «text» > a`",
        "echo «\"$(cat <<'EOF'\ntext)\nEOF\n)\"» > a",
        "BODY=«'text'»; echo «\"$BODY\"» > a",
        "read -r -d '' BODY <<EOF\n«text»\nEOF\necho «$BODY» > a",
        "python3 -c «\"open('a', 'w').write('text')\"»",
        "uv run python -c «'print(\"text\")'» > a",
        "python - <<'EOF'\n«Path('a').write_text('text')»\nEOF",
        "cat <<EOF | python\n«json.dump(x, open('a', mode='w'))»\nEOF",
        "node -e «\"fs.writeFileSync('a', 'text')\"»",
        'ruby -e «\'File.write("a", "text")\'»',
        'perl -e «\'open(F, ">a"); print F "text"\'»',
        'awk «\'BEGIN { print "text" > "a" }\'»',
        "jq «-n '{key: 1}'» > a.json",
        "bash -c 'echo «text» > a'",
        'sudo sh -c "echo «text» >> /etc/hosts"',
        'bash -c «"echo \\"text\\" > a"»',
        "bash <<'EOF'\nls\necho «text» > a\nEOF",
        "ssh host 'cat > a' <<EOF\n«text»\nEOF",
        "echo «text» | docker exec -i db tee /a",
        "docker exec app python -c «\"open('a', 'w').write('text')\"»",
        "find . -name x -exec sh -c 'echo «text» > {}' \\;",
    ],
)
def test_written_text_is_replaced_and_the_rest_is_kept(marked):
    command = marked.replace("«", "").replace("»", "")
    assert without_written_text(command) == re.sub("«[^»]*»", "[written text]", marked)


@pytest.mark.parametrize(
    "command",
    [
        "sed s/a/b/ f",
        "sed -i 3,5d f",
        "sed -n '1,20p' a > b",
        "git log | sed 's/^/  /' | head",
        "perl -ne 'print if /x/' f",
        "git commit -m \"$(cat <<'EOF'\nDon't echo x > y\nEOF\n)\"",
        "git commit -m \"$(cat <<'EOF'\nFix it\nEOF\n)\" 2>&1 | tee commit.log",
        "echo hi",
        "echo 'a > b'",
        "echo oops >&2",
        "echo hi > /dev/null 2>&1",
        "echo start; pytest > out.log",
        "x 2>/dev/null",
        "echo $((1 << 2)) # > a",
        "psql <<EOF\nselect 1 > 0;\nEOF",
        "kubectl apply -f - <<EOF\nkind: Pod\nEOF",
        "python -c \"import sys; sys.stdout.write(open('a').read())\"",
        "python - <<EOF\nprint(1 > 0)\nEOF",
        "awk '$1 > 5 { print $2 }' a",
        "bash -c 'pytest > out.log'",
    ],
)
def test_a_command_that_writes_no_text_of_its_own_is_unchanged(command):
    assert without_written_text(command) == command


def test_text_nested_too_deeply_to_parse_is_not_kept():
    assert "text" not in without_written_text("x " + "$(" * 99 + "echo text > a").replace(
        "[written text]", ""
    )
