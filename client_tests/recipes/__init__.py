"""One recipe for each client: how to start it offline, and what its tools are called."""

from client_tests.recipes.claude_code import ClaudeCode
from client_tests.recipes.codex import Codex
from client_tests.recipes.copilot import Copilot, CopilotWithClaudeFiles, CopilotWithGpt
from client_tests.recipes.gemini import Gemini
from client_tests.recipes.opencode import Opencode

RECIPES = (ClaudeCode, Codex, Gemini, Opencode, Copilot, CopilotWithClaudeFiles, CopilotWithGpt)
