"""What every run tries: each command, with each of its fields alone, on each phase of its subject.

A field that is empty cannot be seen to be wiped, so a step that empties one is followed by a step
that fills it. The plain use of a command comes before its special cases.
"""

from conformance.model.sweep import code, memories, sharing, trees, wiki

CHAPTERS = (*memories.CHAPTERS, *wiki.CHAPTERS, *code.CHAPTERS, *trees.CHAPTERS, *sharing.CHAPTERS)
