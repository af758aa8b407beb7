package policy

import (
	"maps"

	"mvdan.cc/sh/v3/syntax"
)

func (j *judge) list(stmts []*syntax.Stmt, at place) outcome {
	result := anyhow(at)
	for _, stmt := range stmts {
		result = j.statement(stmt, result.end())
	}
	return result
}

func (j *judge) statement(stmt *syntax.Stmt, at place) outcome {
	if !j.spend(1 + len(at.vars)) {
		return anyhow(at)
	}
	inner := at
	if stmt.Background {
		j.directOnly("a background job must last")
		inner.isApart, inner.isLate = true, true
	}
	for _, r := range stmt.Redirs {
		j.redirection(r, inner)
	}
	inner.stdin = at.stdin.redirected(j.command, stmt)
	result := j.compound(stmt.Cmd, inner)
	j.hasRun = j.hasRun || !at.isApart
	if stmt.Background {
		return anyhow(at)
	}
	for _, end := range []**place{&result.ok, &result.failed} {
		if *end != nil {
			after := at
			after.dir, after.vars = (*end).dir, (*end).vars
			*end = &after
		}
	}
	if len(stmt.Redirs) > 0 {
		result.failed = either(result.failed, &at)
	}
	if stmt.Negated {
		return outcome{result.failed, result.ok}
	}
	return result
}

func (j *judge) compound(cmd syntax.Command, at place) outcome {
	switch cmd := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		return j.call(cmd, at)
	case *syntax.DeclClause:
		j.declaration(cmd, at)
	case *syntax.BinaryCmd:
		return j.binary(cmd, at)
	case *syntax.Block:
		return j.list(cmd.Stmts, at)
	case *syntax.Subshell:
		j.list(cmd.Stmts, at.apart())
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return j.statement(cmd.Stmt, at)
		}
	case *syntax.IfClause:
		test := j.list(cmd.Cond, at)
		then, otherwise := j.list(cmd.Then, test.onSuccess()).end(), test.onFailure()
		if cmd.Else != nil {
			otherwise = j.compound(cmd.Else, otherwise).end()
		}
		return anyhow(*either(&then, &otherwise))
	case *syntax.WhileClause:
		return anyhow(j.repeat(at, func(start place) place {
			test := j.list(cmd.Cond, start)
			j.jumps = either(j.jumps, either(test.ok, test.failed))
			return j.list(cmd.Do, test.end()).end()
		}))
	case *syntax.ForClause:
		return anyhow(j.forLoop(cmd, at))
	case *syntax.TestClause:
		j.condition(cmd.X, at)
	default:
		j.refuse("%s cannot be judged", j.quote(cmd))
	}
	return anyhow(at)
}

func (j *judge) binary(cmd *syntax.BinaryCmd, at place) outcome {
	if isPipe(cmd) {
		j.statement(cmd.X, at.apart())
		reader := at.apart()
		reader.stdin = pipedFrom(j.command, cmd.X)
		j.statement(cmd.Y, reader)
		return anyhow(at)
	}
	first := j.statement(cmd.X, at)
	if cmd.Op == syntax.AndStmt {
		second := j.statement(cmd.Y, first.onSuccess())
		return outcome{second.ok, either(first.failed, second.failed)}
	}
	second := j.statement(cmd.Y, first.onFailure())
	return outcome{either(first.ok, second.ok), second.failed}
}

// round judges a loop's body once, and returns what holds wherever that is left.
func (j *judge) round(start place, body func(place) place) place {
	outer := j.jumps
	j.jumps = nil
	end := body(start)
	end, j.jumps = *either(&end, j.jumps), outer
	return end
}

// repeat judges a loop's body until another round would teach nothing new.
func (j *judge) repeat(at place, body func(place) place) place {
	for {
		end := j.round(at, body)
		next := *either(&at, &end)
		if next.dir == at.dir && maps.Equal(next.vars, at.vars) {
			return at
		}
		at = next
	}
}

func (j *judge) forLoop(loop *syntax.ForClause, at place) place {
	over, isWords := loop.Loop.(*syntax.WordIter)
	if !isWords || loop.Select || !over.InPos.IsValid() {
		j.refuse("%s cannot be judged", j.quote(loop))
		return at
	}
	items := j.expand(over.Items, at)
	if len(items) == 0 {
		items = []arg{unknown}
	}
	return j.repeat(at, func(start place) place {
		var end *place
		for _, item := range items {
			after := j.list(loop.Do, j.set(over.Name.Value, item, start)).end()
			end = either(end, &after)
		}
		return *end
	})
}

func (j *judge) redirection(r *syntax.Redirect, at place) {
	number := ""
	if r.N != nil {
		number = r.N.Value
	}
	isIn, isOut := number == "" || number == "0", number == "" || number == "1" || number == "2"
	switch target := r.Word.Lit(); {
	case isIn && isHeredoc(r):
		if r.Hdoc != nil {
			for _, part := range r.Hdoc.Parts {
				if isExpansion(part) {
					j.valueOf(part, at)
				}
			}
		}
	case isIn && r.Op == syntax.WordHdoc:
		j.flatten(r.Word.Parts, at)
	case isIn && r.Op == syntax.RdrIn:
		for _, file := range j.expand([]*syntax.Word{r.Word}, at) {
			j.content(file, at)
			j.wantsSandbox = j.wantsSandbox || file.text != "/dev/null"
		}
	case isOut && r.Op == syntax.DplOut && among(target, "1 2 -"):
	case isOut && target == "/dev/null" && among(r.Op.String(), "> >> &> &>> >& >|"):
	case among(r.Op.String(), "> >> &> &>> >| <>"):
		j.refuse("it writes to %s", j.quote(r.Word))
	default:
		j.refuse("the redirection %s%s%s cannot be judged", number, r.Op, j.quote(r.Word))
	}
}
