"""For the recorder: turns what a release's `init` and `install` write into scenarios that run it."""

import json
import shlex
import tomllib

SHOP = {"project": "shop"}
SHOP_WITH_MEMORY = {"project": "shop", "memory": "config.json"}
GIT_HOOK = ".git/hooks/pre-commit"
WINDSURF_HOOKS = ".devin/hooks.v1.json"  # its events stand at the top


def installed_scenarios(plan, open_sandbox):
    scenarios = git_hook_scenarios(plan["git hook"], open_sandbox)
    server_commands = set()
    for client, about in plan["clients"].items():
        for flags in about["installs"]:
            command = f"memobank install {client} {flags}"
            with open_sandbox(SHOP) as sandbox:
                settings = settings_written_by(sandbox, command)
            server_commands.update(servers_in(settings))
            if "events" in about:
                scenarios[command] = agent_hook_scenario(client, flags, about["events"], settings)
    # A server is slow to start, so commands that differ only in the program's path are tried once.
    by_name = {command.replace("'{bin}/memobank'", "memobank") for command in server_commands}
    for command in sorted(by_name):
        scenarios[command] = server_scenario(command, plan["server calls"])
    return scenarios


def git_hook_scenarios(plan, open_sandbox):
    with open_sandbox(SHOP) as sandbox:
        assert sandbox.play({"run": "memobank init"})["exit"] == 0
        script = (sandbox.project / GIT_HOOK).read_text("utf-8")
    # The hook's own comment tells users to make this edit.
    strict_script = script.replace("--mode staged", "--mode staged --strict")
    return {
        "the git hook": SHOP | {"steps": [{"write": {GIT_HOOK: script}}, *plan["as written"]]},
        "the git hook, made strict": SHOP
        | {"steps": [{"write": {GIT_HOOK: strict_script}}, *plan["strict"]]},
    }


def settings_written_by(sandbox, command):
    """The new settings files, by their path from the project."""
    before = set(sandbox.top.rglob("*"))
    assert sandbox.play({"run": command})["exit"] == 0, command
    settings = {}
    for path in sorted(set(sandbox.top.rglob("*")) - before):
        if path.suffix in (".json", ".toml"):
            name = "../" + path.relative_to(sandbox.top).as_posix()
            settings[name.removeprefix("../shop/")] = sandbox.without_paths(path.read_text("utf-8"))
    return settings


def parse_settings(name, text):
    return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)


def servers_in(settings):
    for name, text in settings.items():
        parsed = parse_settings(name, text)
        for key in ("mcpServers", "mcp_servers", "servers", "mcp"):
            for entry in parsed.get(key, {}).values():
                command = entry["command"]
                words = command if isinstance(command, list) else [command, *entry["args"]]
                yield shlex.join(words)


def hooks_in(settings):
    """The command for each event."""
    commands = {}
    for name, text in settings.items():
        parsed = parse_settings(name, text)
        events = parsed if name == WINDSURF_HOOKS else parsed.get("hooks", {})
        for event, (entry,) in events.items():
            (handler,) = entry.get("hooks", [entry])
            commands[event] = handler["command"]
    return commands


def agent_hook_scenario(client, flags, events, settings):
    commands = hooks_in(settings)
    steps = [{"write": settings}]
    for event in events:
        step = dict(event)
        needed_flag = step.pop("only_with", "")
        if needed_flag in flags:
            steps.append({"shell": commands[step["stdin"]["hook_event_name"]], **step})
    sent = {step["stdin"]["hook_event_name"] for step in steps[1:]}
    assert sent == commands.keys(), f"add payloads for {client} {flags}: {commands.keys() - sent}"
    # A later release must still know these entries for its own.
    user_flag = " --user" if "--user" in flags else ""
    steps.append({"run": f"memobank install {client} --undo{user_flag}"})
    steps += [{"read": name, "lacks": ["memobank"]} for name in settings]
    start = SHOP_WITH_MEMORY if "--memory" in flags else SHOP
    if "{bin}" in str(settings):
        start = start | {"posix_only": True}
    return start | {"steps": steps}


def server_scenario(command, calls):
    call = calls["memory" if "memory serve" in command else "specs"]
    return SHOP_WITH_MEMORY | {"steps": [{"serve": command}, call]}
