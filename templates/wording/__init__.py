"""The sentences of the reports, one TOML file a language."""
