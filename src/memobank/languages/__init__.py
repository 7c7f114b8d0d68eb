"""Programming languages: what a file declares, and whether an edit to it is only cosmetic.

Other packages call `compare`. To add a language, add one file here that lists it in `LANGUAGES`.
Every such file is imported to learn its endings, so it must not load a parser when it is imported.
"""
