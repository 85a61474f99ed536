"""Report layouts and wording, installed as the package `exactnb_templates`."""
