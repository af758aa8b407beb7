package turn

import (
	"strings"

	"kumi/lib/tokens"
	"kumi/lib/wire"
	"kumi/prompts"
)

// smallTask is the most tokens of a request that cost too little to be worth leaving out.
const smallTask = 200

// quoteTask quotes the user's last message if it is replaced. A finished one
// is quoted only if it is small, in case the user comes back to it.
func (p *plan) quoteTask(free int) {
	isKept := len(p.kept) > 0 && p.kept[0].Number <= p.Task.Number
	if isKept || p.Task.Role == "" || !isUnderWay(p.Messages) && p.Task.Tokens > smallTask {
		return
	}
	p.ending.Attachments = p.Task.Attachments
	keep, task := p.ending.Keep, strings.TrimSpace(p.Task.Content)
	if p.Task.Tokens > smallTask && p.Task.Tokens+tokens.Estimate(keep) > free {
		// There is no room for both, so as much of it as Keep has must do.
		if strings.Contains(p.Keep, task[:min(len(task), smallTask)]) {
			p.isCut = p.isCut || !strings.Contains(keep, task)
			return
		}
	}
	if !strings.Contains(keep, task) {
		p.ending.Task = p.Task.Content
	}
}

// quoteKeep quotes Keep. Whole, one that leaves no room for work would end the conversation for good.
func (p *plan) quoteKeep(free int) {
	keep := p.Keep
	for _, message := range p.kept {
		if message.Role == wire.User && len(message.Content) > smallTask && tokens.Estimate(message.Content) > smallTask {
			keep = strings.Replace(keep, strings.TrimSpace(message.Content), prompts.Notice("keep-below"), 1)
		}
	}
	if size := tokens.Estimate(keep); size > max(free, smallTask) {
		// The task is at its start, and what is newest at its end.
		end := len(keep) * max(free, smallTask) / size / 3
		keep, p.isCut = strings.ToValidUTF8(keep[:end]+"\n"+prompts.Notice("keep-cut")+"\n"+keep[len(keep)-end:], ""), true
	}
	p.ending.Keep = keep
}
