package host

import (
	"strings"

	"github.com/tidwall/gjson"
)

// An Answer is what the user replied to one question of a model's.
type Answer struct{ Question, Text string }

// Answers returns the user's answers to a call of a Question tool. Each host
// gives them in a shape of its own.
func (t Tool) Answers(input, response gjson.Result) []Answer {
	var answers []Answer
	for key, value := range gjson.Get(response.String(), "answers").ForEach { // Codex sends its JSON as a string.
		switch {
		case !value.IsObject(): // Claude Code maps each question to its answer.
			answers = append(answers, Answer{Question: key.Str, Text: joined(value)})
		case value.Get("answers").Exists(): // Codex maps each id to a list.
			answers = append(answers, Answer{Question: t.question(input, key.Str), Text: joined(value.Get("answers"))})
		default: // dsh lists the ids with what was selected or typed.
			chosen := value.Get("[selected,custom]|@flatten")
			answers = append(answers, Answer{Question: t.question(input, value.Get("id").Str), Text: joined(chosen)})
		}
	}
	return answers
}

// question returns the text of the question with an id.
func (t Tool) question(input gjson.Result, id string) string {
	for _, question := range input.Get(t.Field).Array() {
		if question.Get("id").Str == id {
			return question.Get("question").Str
		}
	}
	return ""
}

func joined(list gjson.Result) string {
	var texts []string
	for _, item := range list.Array() {
		texts = append(texts, item.String())
	}
	return strings.Join(texts, ", ")
}
