package policy

// takes says what a program's operands are.
type takes int

const (
	// fileOperands are read.
	fileOperands takes = iota
	// nameOperands are paths whose content is not read.
	nameOperands
	// textOperands are no paths.
	textOperands
	// searches are a pattern, unless an option gave one, and then files.
	searches
	// scripts are like searches, with a script that must be looked into.
	scripts
)

// program is one that only reads, given none but these options.
type program struct {
	names string
	takes takes
	syntaxOf
	// isInert is set if it has no option at all that writes or runs, so that a file's name cannot be one.
	isInert bool
	// most limits the operands, where the next would be written to.
	most int
	// recurses names the options with which it walks folders; * if it always does.
	recurses string
}

// An option that takes a value in GNU and none in BSD, or the reverse, is left out.
var programs = []program{
	{names: "cat", isInert: true, syntaxOf: syntaxOf{short: "AbeEnstTuv", long: "number number-nonblank show-all show-ends show-tabs squeeze-blank"}},
	{names: "head", isInert: true, syntaxOf: syntaxOf{short: digits + "c:n:qv", long: "bytes= lines= quiet verbose"}},
	{names: "tail", isInert: true, syntaxOf: syntaxOf{short: digits + "c:n:qvr", long: "bytes= lines= quiet verbose"}},
	{names: "wc", isInert: true, syntaxOf: syntaxOf{short: "clLmw", long: "bytes chars lines words max-line-length"}},
	{names: "nl", isInert: true, syntaxOf: syntaxOf{short: "b:i:n:s:v:w:p", long: "body-numbering= number-width= number-separator= starting-line-number="}},
	{names: "tac rev", isInert: true},
	{names: "cut", isInert: true, syntaxOf: syntaxOf{short: "b:c:d:f:s", long: "bytes= characters= delimiter= fields= complement only-delimited output-delimiter="}},
	{names: "paste", isInert: true, syntaxOf: syntaxOf{short: "d:s"}},
	{names: "comm", isInert: true, syntaxOf: syntaxOf{short: "123"}},
	{names: "cmp", isInert: true, syntaxOf: syntaxOf{short: "bls", long: "silent quiet"}},
	{names: "fold", isInert: true, syntaxOf: syntaxOf{short: "bsw:"}},
	{names: "expand", isInert: true, syntaxOf: syntaxOf{short: "t:"}},
	{names: "column", isInert: true, syntaxOf: syntaxOf{short: "c:s:tx"}},
	{names: "od", isInert: true, syntaxOf: syntaxOf{short: "A:abcdj:N:t:vx"}},
	{names: "hexdump", isInert: true, syntaxOf: syntaxOf{short: "bcCdn:s:vx"}},
	{names: "md5sum sha1sum sha256sum sha512sum cksum", isInert: true, syntaxOf: syntaxOf{short: "b"}},
	{names: "shasum", isInert: true, syntaxOf: syntaxOf{short: "a:b"}},
	{names: "base64", syntaxOf: syntaxOf{short: "dw:", long: "decode"}},
	{names: "file", syntaxOf: syntaxOf{short: "bhiIkL", long: "brief mime mime-type mime-encoding"}},
	{names: "xxd", most: 1, syntaxOf: syntaxOf{short: "c:g:l:s:p", inOrder: true, isOdd: true}},
	{names: "uniq", most: 1, syntaxOf: syntaxOf{short: "cdf:is:u", long: "count repeated unique ignore-case", inOrder: true}},
	{names: "sort", syntaxOf: syntaxOf{
		short: "bcdfghik:Mnrst:uVz",
		long:  "check key= field-separator= numeric-sort human-numeric-sort version-sort reverse stable unique ignore-case",
	}},
	{names: "diff", isInert: true, recurses: "r recursive", syntaxOf: syntaxOf{
		short: "abBcC:iI:NpqrsuU:wW:x:y",
		long: "brief color? context? unified? recursive new-file side-by-side suppress-common-lines exclude= label= width= " +
			"ignore-all-space ignore-blank-lines ignore-case ignore-space-change strip-trailing-cr",
	}},
	{names: "ls", takes: nameOperands, isInert: true, recurses: "R recursive", syntaxOf: syntaxOf{
		short: "1aAbBcCdfFgGhHiklLmnopqQrRsStuUvxX",
		long: "all almost-all classify color? directory full-time group-directories-first human-readable ignore= hide= " +
			"recursive reverse size sort= time= time-style=",
	}},
	{names: "stat", takes: nameOperands, isInert: true, syntaxOf: syntaxOf{short: "c:L", long: "format= printf= dereference"}},
	{names: "du", takes: nameOperands, isInert: true, recurses: "*", syntaxOf: syntaxOf{
		short: "abcd:hkmsx", long: "all apparent-size bytes exclude= human-readable max-depth= summarize total",
	}},
	{names: "realpath readlink", takes: nameOperands, isInert: true, syntaxOf: syntaxOf{short: "efm"}},
	{names: "tree", takes: nameOperands, recurses: "*", syntaxOf: syntaxOf{
		short: "aCdDfFhiI:JL:nNpP:rstv", long: "charset= dirsfirst du filelimit= gitignore matchdirs noreport prune", isOdd: true,
	}},
	{names: "grep egrep fgrep", takes: searches, isInert: true, recurses: "r R recursive dereference-recursive", syntaxOf: syntaxOf{
		short: digits + "aA:bB:cC:e:Ef<FGhHiIlLm:noPqrRsTUvwxzZ",
		long: "after-context= before-context= context= binary-files= byte-offset color? colour? count exclude= exclude-dir= include= " +
			"extended-regexp fixed-strings perl-regexp file< regexp= files-with-matches files-without-match ignore-case invert-match " +
			"line-buffered line-number line-regexp word-regexp max-count= no-filename with-filename no-messages null null-data " +
			"only-matching quiet silent recursive dereference-recursive text no-group-separator",
	}},
	{names: "rg", takes: searches, recurses: "files", syntaxOf: syntaxOf{
		short: "0.aA:bB:cC:d:e:f<Fg:HiIlLm:M:nNopPqr:sSt:T:uUvwx",
		long: "after-context= before-context= context= case-sensitive color= column count count-matches file< regexp= files " +
			"files-with-matches files-without-match fixed-strings follow glob= iglob= heading no-heading hidden ignore-case smart-case " +
			"invert-match json line-number no-line-number line-regexp word-regexp max-columns= max-columns-preview max-count= max-depth= " +
			"max-filesize= multiline multiline-dotall no-config no-filename with-filename no-ignore no-ignore-vcs no-messages null " +
			"only-matching passthru pcre2 pretty quiet replace= sort= sortr= sort-files stats text trim type= type-add= type-list type-not= " +
			"unrestricted vimgrep",
	}},
	{names: "fd fdfind", takes: searches, recurses: "*", syntaxOf: syntaxOf{
		short: "0ad:e:E:FgHiIpst:u",
		long:  "absolute-path color= exclude= extension= fixed-strings full-path glob hidden ignore-case max-depth= max-results= no-ignore print0 type=",
	}},
	{names: "sed", takes: scripts, syntaxOf: syntaxOf{short: "e:Enrsuz", long: "expression= quiet silent regexp-extended null-data separate"}},
	{names: "awk gawk mawk", takes: scripts, syntaxOf: syntaxOf{short: "F:v:", inOrder: true}},
	{names: "jq", takes: scripts, syntaxOf: syntaxOf{
		short: "acCejMnrRsS",
		long:  "compact-output exit-status indent= join-output monochrome-output null-input raw-input raw-output slurp sort-keys tab",
	}},
	{names: "tr", takes: textOperands, isInert: true, syntaxOf: syntaxOf{short: "cCds", inOrder: true}},
	{names: "basename dirname", takes: textOperands, isInert: true, syntaxOf: syntaxOf{short: "as:"}},
	{names: "echo true false sleep", takes: textOperands, isInert: true, syntaxOf: syntaxOf{short: "ne", inOrder: true}},
	{names: "seq", takes: textOperands, isInert: true, syntaxOf: syntaxOf{short: "f:s:w"}},
	{names: "which", takes: textOperands, isInert: true, syntaxOf: syntaxOf{short: "a"}},
	{names: "uname", takes: textOperands, syntaxOf: syntaxOf{short: "amnoprsv"}},
	{names: "whoami nproc arch", takes: textOperands},
	{names: "date", takes: textOperands, most: 1, syntaxOf: syntaxOf{short: "I?Ru", long: "iso-8601? utc"}},
}

// toolchains answer --version and do nothing else, but a project's files can choose which version runs.
const toolchains = "bash bun bundle cargo cc clang cmake composer curl deno docker dotnet g++ gcc gem gh git gradle java javac make mvn " +
	"node npm perl php pip pip3 pnpm poetry pytest python python3 ruby ruff rustc swift tsc uv yarn"
