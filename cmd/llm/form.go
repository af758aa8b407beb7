package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"kumi/cmd/llm/internal/backend"
	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/request"
	"kumi/lib/answer"
	"kumi/lib/exit"
	"kumi/lib/input"
	"kumi/lib/schemas"
	"kumi/lib/template"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// form is what the flags and the template say, before any input is read.
type form struct {
	// base is the request, less its messages.
	base                backend.Request
	extract, needsStdin bool
	// templated is set with -t or --var. Only then does one question have {{names}} to fill.
	templated bool
	// system, prompt (the template's) and words (the arguments) are not yet filled.
	system, prompt, words string
	attachments           []string
	vars                  map[string]string
}

func readForm(cmd *cli.Command, models *engine.Engine) (f form, err error) {
	from := &template.Template{}
	if cmd.IsSet("template") {
		if from, err = template.Load(models.Router.Settings, cmd.String("template")); err != nil {
			return f, err
		}
	}
	f = form{
		extract: cmd.Bool("extract") || from.Extract && !cmd.IsSet("extract"), templated: cmd.IsSet("template") || cmd.IsSet("var"),
		needsStdin: from.NeedsStdin, system: from.System, prompt: from.Prompt, attachments: cmd.StringSlice("attach"),
	}
	if f.words, err = tool.Words(cmd); err != nil {
		return f, err
	}
	if cmd.IsSet("system") {
		if f.system, err = input.Text(cmd.String("system")); err != nil {
			return f, err
		}
	}
	if f.base, err = readBase(cmd, from); err != nil {
		return f, err
	}
	if f.base.Schema != nil {
		f.extract = false // the check has taken the JSON out of any fence
		if _, err = models.Schema(f.base.Schema); err != nil {
			return f, err
		}
	}
	if f.templated {
		err = f.readVars(cmd, from)
	}
	return f, err
}

func readBase(cmd *cli.Command, from *template.Template) (r backend.Request, err error) {
	r.Model, r.Reasoning, r.AllowCut = cmp.Or(cmd.String("model"), from.Model), cmp.Or(cmd.String("reasoning"), from.Reasoning), cmd.Bool("allow-cut")
	if r.Params, err = answer.Params(cmd); err != nil {
		return r, err
	}
	for name, value := range from.Options {
		if r.Params[name] == nil {
			if r.Params[name], err = wire.Encode(value); err != nil {
				return r, exit.Errorf(exit.Usage, "the template's option %s cannot be sent as JSON; mend it", name)
			}
		}
	}
	if cmd.IsSet("tools") {
		if r.Tools, err = request.Tools(cmd.String("tools")); err != nil {
			return r, err
		}
	}
	if cmd.IsSet("schema") {
		r.Schema, err = schemas.Read(cmd.String("schema"))
	} else if from.Schema != "" {
		r.Schema, err = schemas.Parse("the template's schema", from.Schema) // never a file: a template may be another's
	}
	return r, err
}

func (f *form) readVars(cmd *cli.Command, from *template.Template) (err error) {
	f.vars = from.Values()
	used := template.Names(append([]string{f.system, f.prompt, f.words}, f.attachments...)...)
	for _, pair := range cmd.StringSlice("var") {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return tool.Usagef(cmd, "--var takes K=V, not %.60q", pair)
		}
		if !slices.Contains(used, name) {
			return tool.Usagef(cmd, "there is no {{%s}} for --var to fill", name)
		}
		if f.vars[name], err = input.Text(value); err != nil {
			return err
		}
	}
	return nil
}
