// Package grammar holds all that kedge knows of English and Chinese. It says
// which rules a text states or takes back, and what kind of prompt or reply a
// text is. Every function is pure. [Parse] starts on a text of the user's, and the
// [Reading] that it returns answers each question about that text.
//
// A text is read in four steps:
//
//  1. [Sentences] cuts it into sentences.
//  2. [Sentence.Clauses] cuts a sentence into clauses, and gives each a key: its
//     words in one spelling, with quotations blanked out.
//  3. Clauses that belong together, such as "if a test fails" and "stop", are
//     joined into a statement.
//  4. Each statement is tried against a table of named patterns. The tables are
//     in rules_english.go and rules_chinese.go, and pattern.go explains how a
//     pattern is written.
//
// To teach kedge a new way to state a rule, add a row to a table. The row's
// examples are its test.
//
// The package runs in a new process for each prompt. Its tables are therefore
// plain literals, which the compiler lays out, and nothing is built at start-up.
package grammar
