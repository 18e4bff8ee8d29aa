"""Figures that OCR read, as an administrator checked or corrected them."""
