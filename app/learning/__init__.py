"""What the office learns with use: marks, its glossary and its calibration."""
