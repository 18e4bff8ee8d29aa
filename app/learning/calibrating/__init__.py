"""Fitting the calibration to labelled questions."""
