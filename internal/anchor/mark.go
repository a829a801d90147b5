package anchor

// Tag opens every anchor.
const Tag = "<kedge-anchor>"

// Emptied tells a model that has seen an anchor that nothing is left of it.
const Emptied = Tag + "\nThe anchor is now empty. What earlier anchors listed no longer applies.\n</kedge-anchor>"
