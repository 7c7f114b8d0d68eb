"""Every format that we read. Where two fit a file, the earlier one counts.

Every hook call loads this table, so a reader with much code is imported only when a file needs it.
"""

import re
from collections.abc import Sequence

from memobank.documents.document import SKILL, Header
from memobank.documents.formats import base
from memobank.documents.formats.base import (
    DOCS_FOLDERS,
    Converted,
    Definition,
    FileSet,
    RuleFormat,
    Work,
    always,
    on_request,
    whole_folder,
)

ADR_FOLDERS = "{adr,adrs,ADR,ADRs,architecture-decisions,decision-records}"
CLINE_FOLDERS = "{.clinerules,.cline/rules}"
SKILL_FOLDERS = "{.claude,.agents}/skills"
OUR_SKILL = "/skills/memobank/SKILL.md"

NAMED_ADR = "{ADR,Adr,adr}*"
NUMBERED_ADR = r"(?i)adr[-_ ]?\d+(?![a-z\d])"
INDEX_NAMES = ("index", "_index", "readme", "toc")
# "0007-use-a-template-engine" is a decision, so every other word of a template's name must be one of these.
WORD_OF_TEMPLATE = r"m?adr|architecture|decision|record|template|bare|full|long|minimal|short|0+|n+|x+|"


def _is_at_root(path: str) -> bool:
    return "/" not in path


def _is_in_docs(path: str) -> bool:
    return not DOCS_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


def _is_not_our_skill(path: str) -> bool:
    return not path.endswith(OUR_SKILL)


def _is_decision(path: str) -> bool:
    folder, name = f"/{path}".lower().split("/")[-2:]
    stem = name.rpartition(".")[0]
    if stem in INDEX_NAMES:
        return any(map(str.isdigit, folder))  # a record may have a folder, as in `0004-queues/README.md`
    if folder in ("template", "templates"):
        return False
    if "template" not in stem:
        return True
    return not all(re.fullmatch(WORD_OF_TEMPLATE, word) for word in re.split(r"[\W_]+", stem))


def _is_decision_in_docs(path: str) -> bool:
    """Elsewhere, a folder named `decisions` is more likely code."""
    is_about_design = _is_in_docs(path) or path.startswith("decisions/") or "architecture/" in path
    return is_about_design and _is_decision(path)


def _is_named_as_decision(path: str) -> bool:
    return bool(re.match(NUMBERED_ADR, path.rpartition("/")[2])) and _is_decision(path)


def _is_record_itself(path: str, text: str) -> bool:
    from memobank.documents.formats.adr import is_about_a_record

    return not is_about_a_record(path, text)


def _kiro_feature(path: str) -> Work:
    folder = path.rpartition("/")[0]
    return Work(folder, [f"{folder}/{name}" for name in ("requirements.md", "bugfix.md", "design.md")])


def _spec_kit_feature(path: str) -> Work:
    folder = path.rpartition("/")[0]
    return Work(folder, [f"{folder}/spec.md"])


def _openspec_change(path: str) -> Work:
    """A change touches `openspec/specs/NAME/spec.md` if its own folder holds `specs/NAME/spec.md`."""
    names = path.split("/")
    depth = 4 if names[2] == "archive" else 3
    folder = "/".join(names[:depth])
    inside = "/".join(names[depth:])
    return Work(folder, [f"openspec/{inside}"] if inside.startswith("specs/") else [])


def _landed(header: Header, body: str) -> str:
    return "landed"


def _adr_status(header: Header, body: str) -> str:
    from memobank.documents.formats.adr import status_of

    return status_of(header.text("status"), body)


def _from_rst(text: str) -> Converted:
    from memobank.documents.formats.adr import to_markdown

    return Converted(to_markdown(text))


def _from_coderabbit(text: str) -> Converted:
    from memobank.documents.formats.coderabbit import convert

    return convert(text)


def _glossary(body: str) -> Sequence[Definition]:
    from memobank.documents.formats.context_md import definitions

    return definitions(body)


_NAMED_ADRS = FileSet(
    NAMED_ADR + ".md",
    status=_adr_status,
    accepts=_is_named_as_decision,
    accepts_text=_is_record_itself,
    yields_to_our_header=True,
)

FORMATS = (
    RuleFormat(
        "adr",
        [
            FileSet(ADR_FOLDERS + "/**/*.md", status=_adr_status, accepts=_is_decision),
            FileSet(ADR_FOLDERS + "/**/*.rst", status=_adr_status, accepts=_is_decision, convert=_from_rst),
            FileSet("decisions/**/*.md", status=_adr_status, accepts=_is_decision_in_docs),
            FileSet(
                "decisions/**/*.rst", status=_adr_status, accepts=_is_decision_in_docs, convert=_from_rst
            ),
            FileSet(".archgate/adrs/**/*.md", base.archgate, status=_adr_status, accepts=_is_decision),
            _NAMED_ADRS,
            _NAMED_ADRS._replace(glob=NAMED_ADR + ".rst", convert=_from_rst),
        ],
    ),
    RuleFormat(
        "agents",
        [FileSet(".agents/rules/**/*.{md,mdc}", base.any_tool)],
        glob_keys=["globs", "glob", "paths"],
    ),
    RuleFormat(
        "agents-md",
        [
            FileSet("AGENTS.md", whole_folder),
            FileSet("AGENTS.override.md", whole_folder, overrides="AGENTS.md"),
            FileSet("CLAUDE.md", whole_folder),
            FileSet(".claude/CLAUDE.md", whole_folder),
            FileSet("GEMINI.md", whole_folder),
        ],
        has_header=False,
    ),
    RuleFormat(
        "amazon-q",
        [FileSet(".amazonq/rules/**/*.md", always), FileSet("AmazonQ.md", always)],
        has_header=False,
    ),
    # Its newer folder, `.agents/rules/`, is shared with other tools.
    RuleFormat(
        "antigravity",
        [
            FileSet(".agent/rules/*.md", base.antigravity),
            FileSet(".agent/rules/**/*.md", base.antigravity_in_subfolder),
        ],
        glob_keys=["globs", "glob"],
    ),
    RuleFormat(
        "augment",
        [
            FileSet(".augment/rules/**/*.md", base.augment),
            FileSet(".augment/guidelines.md", always),
            FileSet(".augment-guidelines", always),
        ],
    ),
    RuleFormat("bugbot", [FileSet(".cursor/BUGBOT.md", whole_folder)], has_header=False),
    RuleFormat("claude", [FileSet(".claude/rules/**/*.md", base.claude)], glob_keys=["paths"]),
    RuleFormat(
        "cline",
        [
            FileSet(
                CLINE_FOLDERS + "/**/*.{md,txt}",
                base.cline,
                skipped=CLINE_FOLDERS + "/{workflows,hooks,skills}/**",
            ),
            FileSet(".clinerules", base.cline),
        ],
        glob_keys=["paths"],
    ),
    RuleFormat(
        "coderabbit",
        [
            FileSet(
                "{.coderabbit.yaml,.coderabbit.yml}",
                on_request,
                accepts=_is_at_root,
                convert=_from_coderabbit,
            )
        ],
        has_header=False,
    ),
    RuleFormat(
        "context-md",
        [FileSet("CONTEXT.md", on_request, definitions=_glossary, yields_to_our_header=True)],
        has_header=False,
    ),
    RuleFormat("continue", [FileSet(".continue/rules/**/*.md", base.continue_dev)], glob_keys=["globs"]),
    RuleFormat(
        "copilot",
        [
            FileSet(".github/instructions/**/*.instructions.md", base.copilot),
            FileSet(".github/copilot-instructions.md", always),
        ],
        glob_keys=["applyTo"],
    ),
    RuleFormat(
        "cursor",
        [
            FileSet(".cursor/rules/**/*.mdc", base.cursor),
            FileSet(".cursor/rules/**/*.md", unread_because="Cursor ignores .md rules; rename it to .mdc"),
            FileSet(".cursorrules", always),
        ],
        glob_keys=["globs"],
    ),
    RuleFormat("gemini-styleguide", [FileSet(".gemini/styleguide.md", whole_folder)], has_header=False),
    # The rest of `.junie/` holds its plans, memory, commands and skills.
    RuleFormat(
        "junie",
        [
            FileSet(".junie/AGENTS.md", always),
            FileSet(".junie/playbook.md", always),
            FileSet(".junie/rules/*.md", always),
            FileSet(".junie/guidelines.md", always),
            FileSet(".junie/guidelines/**/*.md", always),
        ],
        has_header=False,
    ),
    RuleFormat("kiro", [FileSet(".kiro/steering/**/*.md", base.kiro)], glob_keys=["fileMatchPattern"]),
    RuleFormat(
        "kiro-specs",
        [
            FileSet(".kiro/specs/**/{requirements,bugfix,design}.md", work_of=_kiro_feature),
            FileSet(".kiro/specs/**/tasks.md", work_of=_kiro_feature, is_served=False),
        ],
        has_header=False,
    ),
    RuleFormat(
        "openspec",
        [
            FileSet("openspec/specs/**/spec.md", yields_to_our_header=True),
            FileSet(
                "openspec/changes/archive/**/*.md",
                status=_landed,
                work_of=_openspec_change,
                yields_to_our_header=True,
            ),
            FileSet(
                "openspec/changes/**/*.md",
                work_of=_openspec_change,
                is_served=False,
                yields_to_our_header=True,
            ),
        ],
    ),
    # Some of Roo Code's rules hold in one mode only. `code` is the mode for everyday edits.
    RuleFormat(
        "roo",
        [
            FileSet(".roo/{rules,rules-code}/**/*.{md,txt}", always),
            FileSet(".roo/rules-*/**/*.{md,txt}", on_request),
            FileSet(".roorules{,-code}", always),
            FileSet(".roorules-{architect,ask,debug,orchestrator}", on_request),
        ],
        has_header=False,
    ),
    # Ruler and rulesync write each agent's rule files from these sources, and git often ignores the results.
    RuleFormat(
        "ruler",
        [FileSet(".ruler/**/*.md", whole_folder, skipped=".ruler/{skills,agents}/**")],
        has_header=False,
    ),
    RuleFormat(
        "rulesync",
        [
            FileSet(".rulesync/rules/**/*.md", base.rulesync),
            FileSet(".rulesync/*.md", base.rulesync_in_old_layout),
        ],
        glob_keys=["globs"],
    ),
    RuleFormat(
        SKILL,
        [
            FileSet(
                SKILL_FOLDERS + "/*/SKILL.md",
                base.skill,
                accepts=_is_not_our_skill,
                yields_to_our_header=True,
            )
        ],
        glob_keys=["paths"],
    ),
    RuleFormat(
        "spec-kit",
        [
            FileSet("specs/*/spec.md", yields_to_our_header=True),
            FileSet(
                "specs/*/{plan,tasks}.md",
                work_of=_spec_kit_feature,
                is_served=False,
                yields_to_our_header=True,
            ),
            FileSet("superpowers/specs/*.md", accepts=_is_in_docs),
            FileSet(".specify/memory/constitution.md", always),
        ],
    ),
    # A plan lists the steps of one job, so it is searched, and governs nothing.
    RuleFormat(
        "superpowers",
        [
            FileSet(
                "superpowers/plans/**/*.md",
                on_request,
                accepts=_is_in_docs,
                yields_to_our_header=True,
                is_kept_current=False,
            )
        ],
        has_header=False,
    ),
    RuleFormat("trae", [FileSet(".trae/rules/**/*.md", base.trae)], glob_keys=["globs"]),
    RuleFormat(
        "windsurf",
        [FileSet(".{windsurf,devin}/rules/**/*.md", base.windsurf), FileSet(".windsurfrules", always)],
        glob_keys=["globs"],
    ),
)


def format_names() -> list[str]:
    return [rule_format.name for rule_format in FORMATS]
