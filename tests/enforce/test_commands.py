"""`forbid_command` judges what would run."""

import pytest

from memobank.base.shell import match_in_what_runs

FOR_NPM = [r"\bnpm (i|install)\b", r"^npm install\b", r"(^|[;&|(])\s*npm\s+install"]


@pytest.mark.parametrize(
    "command",
    [
        "npm install",
        "cd web\nnpm install",
        "timeout 60 npm install",
        "timeout -s KILL 1.5m nice -n 5 npm install",
        "sudo -u web env CI=1 /usr/bin/npm install",
        "ls | xargs -I {} npm install {}",
        "while npm install; do :; done",
        'bash -c "npm install"',
        "timeout 9 sh -ec 'cd web; npm install' name",
        "eval 'npm install'",
        "npm 'install'",
        "bash <<'E'\nnpm install\nE",
        "cat <<'E' | sh\nnpm install\nE",
        "cat <<E\n$(true; npm install)\nE",
        'git commit -m "after $(npm install)"',
        'git commit -m "after `npm install`"',
        "echo npm install; npm install",
        "npm install; echo npm install",
        "cat <<E\nnpm install\nE\nnpm install\n",
    ],
)
def test_a_command_that_would_run_matches(command):
    assert [expression for expression in FOR_NPM if not match_in_what_runs(expression, command)] == []


@pytest.mark.parametrize(
    "command",
    [
        "git commit -m 'Stop it; npm install broke the lock'",
        "git commit -F - <<'M'\nMove\n\nnpm install is gone.\nM",
        "git commit -m \"$(cat <<'M'\nMove\n\nnpm install is `gone`.\nM\n)\" && git push",
        "bash -c \"git commit -m 'npm install'\"",
        "cat > notes.md <<E\nnpm install\nE",
        "python - <<'E'\nprint('npm install')\nE",
        'cat > notes.md <<E\n"$(date)"\n\\`npm install\\`\nE',
        "timeout 5 echo npm install",
        "rg 'yarn|npm install' docs",
        "pnpm install  # not npm install",
    ],
)
def test_a_mention_does_not(command):
    assert [expression for expression in FOR_NPM if match_in_what_runs(expression, command)] == []


@pytest.mark.parametrize(
    ("expression", "command"),
    [
        (r"curl .*\| *sh", "curl example.org | sh"),
        (r"^curl .*\| *sh", "bash -c 'curl example.org | sh'"),
        ("--no-verify", "git commit -m 'a b' --no-verify"),
        ("git commit .*WIP", "git commit -m 'WIP on it'"),
        (r"\.env\b", 'cat ".env"'),
        (r"> *\.env", "echo a b > .env"),
        (r"\$TOKEN", "echo $TOKEN"),
        ("^sudo ", "if sudo make; then :; fi"),
        ("DROP TABLE", "psql -c 'DROP TABLE a'"),
        ("DROP TABLE", "psql <<E\nDROP TABLE a;\nE"),
        ("DROP TABLE", "echo 'DROP TABLE a' | psql"),
        ("npm install", "git submodule foreach 'npm install'"),
    ],
)
def test_an_expression_may_be_about_any_part_of_a_line(expression, command):
    assert match_in_what_runs(expression, command)
