package config

import "strings"

// Channels is what [channels] says. Times are in seconds.
type Channels struct {
	// Allow lists SERVER:USER or SERVER:*, Self the bots' own SERVER:USER, and ApproveIn group chats as SERVER:SESSION.
	Allow, Self, ApproveIn []string
	// MaxCost is in US dollars a day; 0 is no limit.
	MaxCost        float64
	ApproveTimeout float64
	// Replies holds the user's own, by server.
	Replies map[string]*Reply

	// Attempts is how often a job is tried, and Backoff the first pause between two.
	Attempts int
	Backoff  float64
	// Idle is how long an agent is kept unused.
	Idle float64
	// MaxQueue is how many jobs may wait.
	MaxQueue int
}

// Reply names the tool that sends text to a chat, and its arguments.
type Reply struct{ Tool, Chat, Text, Thread string }

func channelSettings() []Setting {
	pairs := func(pattern, wanted string, field func(*Channels) *[]string) Setting {
		return list(pattern, wanted, func(s *Settings, _ Key, item string) bool {
			*field(&s.Channels) = append(*field(&s.Channels), item)
			server, id, _ := strings.Cut(item, ":")
			return server != "" && id != ""
		})
	}
	reply := func(name string, field func(*Reply) *string) Setting {
		return text("channels.reply.*."+name, func(s *Settings, key Key, value string) {
			if s.Channels.Replies[key[2]] == nil {
				s.Channels.Replies[key[2]] = &Reply{}
			}
			*field(s.Channels.Replies[key[2]]) = value
		})
	}
	return []Setting{
		pairs("channels.allow", `SERVER:USER or SERVER:*, such as ["telegram:1234"]`, func(c *Channels) *[]string { return &c.Allow }),
		pairs("channels.self", `SERVER:USER, such as ["slack:U0BOT"]`, func(c *Channels) *[]string { return &c.Self }),
		pairs("channels.approve_in", `SERVER:SESSION, such as ["slack:C0TEAM"]`, func(c *Channels) *[]string { return &c.ApproveIn }),
		amount("channels.max_cost", "US dollars", func(s *Settings) *float64 { return &s.Channels.MaxCost }),
		seconds("channels.approve_timeout", func(s *Settings) *float64 { return &s.Channels.ApproveTimeout }),
		reply("tool", func(r *Reply) *string { return &r.Tool }),
		reply("chat", func(r *Reply) *string { return &r.Chat }),
		reply("text", func(r *Reply) *string { return &r.Text }),
		reply("thread", func(r *Reply) *string { return &r.Thread }),
		atLeastOne("channels.attempts", func(s *Settings) *int { return &s.Channels.Attempts }),
		seconds("channels.backoff", func(s *Settings) *float64 { return &s.Channels.Backoff }),
		seconds("channels.idle", func(s *Settings) *float64 { return &s.Channels.Idle }),
		atLeastOne("channels.max_queue", func(s *Settings) *int { return &s.Channels.MaxQueue }),
	}
}
