"""The commands that set up a project or a client, and the one that checks the result."""

import os
import sys
from argparse import Namespace
from typing import Any

from memobank.audit.todo import SENTENCE_FOR_AGENT
from memobank.base import paths, progress
from memobank.base.errors import MemobankError, require_one_of
from memobank.base.text import one_line
from memobank.base.writing import Writer
from memobank.cli.commands import Option, command
from memobank.cli.options import (
    JSON,
    add_location,
    distinct_names,
    name_and_path,
    project_of,
    registry_of,
    unused,
    warn_if_given,
)
from memobank.cli.output import EXIT_ERROR, EXIT_FINDINGS, complain, say, say_json, say_lines, warn
from memobank.clients import client_names
from memobank.documents.registry import REGISTRY_NAME, Registry, find_registry, registry_file

STATUS_SIGNS = {"ok": "✓", "note": "·", "fault": "✗"}
LAUNCHER = Option("--launcher", choices=("uvx",), help="start memobank with this, so that nobody installs it")
SOURCE = Option("--from", dest="source", metavar="SOURCE", help="with --launcher: memobank's git URL")


@command(
    "init",
    Option("--target", "--root", metavar="DIR", help="the project's folder; created if missing"),
    Option("--registry", "--federation", metavar="FILE", help="the registry to use or to create"),
    Option("--island", metavar="NAME", help="the project's name (default: the folder's)"),
    Option(
        "--slice",
        action="append",
        default=[],
        type=name_and_path,
        metavar="NAME=ROOT",
        help="a folder with docs of its own; repeatable (default: umbrella=.)",
    ),
    Option(
        "--source-glob",
        action="append",
        default=[],
        metavar="GLOB",
        help="the files that need a spec; repeatable",
    ),
    Option("--hooks", action="store_true", help="also set up each client that the project has files for"),
    LAUNCHER,
    SOURCE,
    Option("--no-hook", action="store_true", help="do not install the git hook"),
    Option("--force", action="store_true", help="renew memobank's own templates"),
    Option("--dry-run", action="store_true", help="say what would change, and write nothing"),
    Option("--undo", action="store_true", help="take out all that init and install put in"),
    unused("--engine"),
)
def _init(args: Namespace) -> int:
    from memobank.setup.backups import SetupWriter
    from memobank.setup.init import init_project, registry_to_set_up
    from memobank.setup.undo import undo_project

    warn_if_given("--engine", args.engine, "the project runs the memobank on your PATH")
    settings = _registry_settings(args)
    registry = registry_to_set_up(_registry_path(args.target, args.registry), settings)
    writer = SetupWriter(registry.repositories, dry_run=args.dry_run)
    launcher = _launcher(args)
    try:
        if args.undo:
            undo_project(writer, registry)
        else:
            init_project(
                writer,
                registry,
                settings,
                git_hook=not args.no_hook,
                agent_hooks=args.hooks,
                launcher=launcher,
                renew=args.force,
            )
    finally:
        say(*dict.fromkeys(writer.log))  # after an error too, so that the user knows what was written

    if not args.undo and not writer.changed and not writer.left_a_file_alone:
        say("Nothing to change.")
    has_changes_pending = args.dry_run and writer.changed
    if not args.undo and not args.no_hook and not has_changes_pending:
        _warn_of_unchecked_commits(registry)
    if writer.left_a_file_alone and (args.undo or args.hooks):
        complain("error: a file was left alone, for the reason above")
        return EXIT_ERROR
    if args.undo:
        if not writer.changed:
            say("Nothing to take out.")
        return 0
    if not args.dry_run:
        if writer.changed:
            say_lines("", "When you want a spec, `memobank backlog` names the folders that most need one.")
        say_lines("", "To turn your rules into checks, tell your agent:", SENTENCE_FOR_AGENT)
    return 0


def _warn_of_unchecked_commits(registry: Registry) -> None:
    from memobank.setup.git_hook import Obstacle, obstacles, repositories_to_hook

    tops = repositories_to_hook(registry)
    found = [(top, obstacle) for top in tops for obstacle in obstacles(top)]
    if not tops:
        found = [("", Obstacle("this is not a git repository", "run `git init`, then `memobank init`"))]
    for top, obstacle in found:
        commits = f"Commits in {top}" if len(tops) > 1 else "Commits"
        fix = obstacle.fix or "make the change that is described above"
        say_lines("", f"⚠ {commits} are not checked yet: {obstacle.cause}", f"    fix: {fix}")


def _launcher(args: Namespace) -> list[str]:
    from memobank.setup.launcher import is_local, uvx_launcher

    if not args.launcher and not args.source:
        return []
    if not args.launcher or not args.source:
        raise MemobankError(
            "--launcher and --from go together: --launcher uvx --from git+https://HOST/PATH@TAG"
        )
    launcher = uvx_launcher(args.source)
    if is_local(args.source):
        warn(["--from names a place on this machine; teammates need a URL that they can reach"])
    return launcher


def _registry_settings(args: Namespace) -> dict[str, Any]:
    """The keys of the registry that the options ask for."""
    settings: dict[str, Any] = {}
    if args.island:
        settings["island"] = args.island
    if args.slice:
        roots = distinct_names(args.slice)
        settings["slices"] = [{"name": name, "root": root} for name, root in roots.items()]
    if args.source_glob:
        settings["source_globs"] = args.source_glob
    return settings


def _registry_path(target: str | None, registry: str | None) -> str:
    """Where the registry is or will be: as named, in the target, or in the project that we are in."""
    if target and os.path.exists(target) and not os.path.isdir(target):
        raise MemobankError(f"{one_line(target)} is a file; give a folder as --target")

    if registry:
        return registry_file(registry)
    root = paths.our_folder(target) if target else find_registry(paths.real(".")).root
    return f"{root}/{REGISTRY_NAME}"


@command(
    "install",
    Option("client", metavar="CLIENT", help=", ".join(client_names())),
    Option("--user", action="store_true", help="for all your projects, in your own settings"),
    Option("--hooks", action="store_true", help="also give the agent a file's rules as it opens it"),
    Option("--gate", action="store_true", help="--hooks, and hold an edit back once until then"),
    Option("--no-reminders", action="store_true", help="--hooks, without rules that match by their words"),
    Option("--reminders", action="store_true", help="--hooks, and take an earlier --no-reminders back"),
    Option("--memory", action="store_true", help="also the memory server, and its part in the hooks"),
    Option("--repo", metavar="URL", help="with --memory: join the team whose store this is"),
    Option("--user-name", metavar="NAME", help="with --memory: your name in entries"),
    Option("--dir", metavar="DIR", help="with --memory: the folder of the team's store"),
    Option("--lang", choices=("en", "zh"), help="with --memory: the language of its tools' descriptions"),
    LAUNCHER,
    SOURCE,
    Option("--config", action="append", default=[], metavar="FILE", help="edit this file instead"),
    Option("--dry-run", action="store_true", help="say what would change, and write nothing"),
    Option("--undo", action="store_true", help="take out all that install put in for this client"),
    add_location,
)
def _install(args: Namespace) -> int:
    from memobank.setup.install import Installer, InstallRequest

    if args.lang and not args.memory:
        raise MemobankError("--lang goes with --memory")
    if args.reminders and args.no_reminders:
        raise MemobankError("give --reminders or --no-reminders, not both")
    request = InstallRequest(
        client_name=require_one_of("client", args.client, client_names()),
        for_user=args.user,
        hooks=args.hooks or args.gate or args.reminders or args.no_reminders,
        reminders=args.reminders if args.reminders or args.no_reminders else None,
        gate=args.gate,
        memory=args.memory,
        dry_run=args.dry_run,
        server_files=[_absolute(path) for path in args.config],
        own_program=_own_program(),
        launcher=_launcher(args),
        language=args.lang,
    )
    registry = registry_of(args)
    installer = Installer(registry, request)
    writer = installer.writer
    joins = _asks_to_join(args)
    try:
        if args.undo:
            installer.undo()
        else:
            installer.refuse_what_the_client_lacks()
            if joins:
                _join_team(writer, registry, args)  # first, so that a wrong URL changes no settings
            installer.install()
    finally:
        say(*writer.log)  # after an error too, so that the user knows what was written

    if writer.left_a_file_alone:
        complain("error: a settings file was left alone, for the reason above")
        return EXIT_ERROR
    if not writer.changed and not joins:
        say("Nothing to change.")
    return 0


def _asks_to_join(args: Namespace) -> bool:
    if not (args.repo or args.user_name or args.dir):
        return False
    if not args.memory or args.undo:
        raise MemobankError("--repo, --user-name and --dir go with --memory, and not with --undo")
    return True


def _own_program() -> list[str]:
    """The command that runs this installation of memobank, without help from PATH."""
    script = _absolute(sys.argv[0])
    stem, _, _ = paths.name(script).partition(".")
    if stem == "memobank" and os.path.isfile(script):
        return [script]
    # Without -P, Python would look for modules in the project that the client has open.
    return [sys.executable.replace(os.sep, "/"), "-P", "-m", "memobank"]


def _absolute(path: str) -> str:
    """Make a path absolute, and keep its symlinks: their targets can move with an upgrade."""
    return os.path.abspath(path).replace(os.sep, "/")


def _join_team(writer: Writer, registry: Registry, args: Namespace) -> None:
    if args.dry_run:
        writer.note("would set up your memory stores, and make your profile")
        return

    # Memory is loaded only for those who ask for it.
    from memobank.cli.memory import WHO_CAN_READ, store_lines
    from memobank.memory.admin import set_up
    from memobank.memory.session import Memory
    from memobank.memory.team import update_profile

    memory = Memory(registry.root)
    reply = set_up(memory, user=args.user_name, team_url=args.repo, team_folder=args.dir)
    profile = update_profile(memory, {})
    warn(list(dict.fromkeys([*reply.get("warnings", []), *profile.get("warnings", [])])))
    for line in store_lines(reply["stores"]):
        writer.note(line)
    if args.repo:
        writer.note(WHO_CAN_READ)
    if args.repo and "memory" not in registry.settings:
        writer.note('To tell newcomers where it is, add "memory": {"remote": URL} to the registry.')


@command("doctor", JSON, add_location)
def _doctor(args: Namespace) -> int:
    from memobank.setup.doctor import GIT_HOOK, diagnose

    with progress.shown():
        diagnoses = list(diagnose(project_of(args), paths.real(".")))

    if args.json:
        say_json({"checks": [diagnosis._asdict() for diagnosis in diagnoses]})
    else:
        for diagnosis in diagnoses:
            is_unchecked = diagnosis.name == GIT_HOOK and diagnosis.status == "note"
            sign = "⚠" if is_unchecked else STATUS_SIGNS[diagnosis.status]
            say_lines(f"{sign} {diagnosis.name}: {diagnosis.message}")
            if diagnosis.fix:
                say_lines(f"    fix: {diagnosis.fix}")

    has_fault = any(diagnosis.status == "fault" for diagnosis in diagnoses)
    return EXIT_FINDINGS if has_fault else 0
