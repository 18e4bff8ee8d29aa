"""Words, sentences, numbers and dates in English, Marathi and Hindi."""
