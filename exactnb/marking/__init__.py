"""Mark a hand calculation: read its lines, judge each against the derivation, and name what went wrong."""
