// Package secret knows the files that should not reach a model unasked.
//
// It goes by names, and by the content of private keys. A search of all source
// for passwords would be slow, and would drop files that a user needs.
package secret

import (
	"path"
	"slices"
	"strings"
)

// Risk is what a file's name says.
type Risk uint8

// The risks, in rising order.
const (
	// None leaves the file to the search for private keys.
	None Risk = iota
	// Possible marks a file of settings, which is a secret if it sets a credential.
	Possible
	Certain
)

// RiskOf judges a file by its full path.
func RiskOf(file string) Risk {
	folder, name := path.Split(file)
	name = strings.ToLower(name)
	risk := max(riskOfName(name, path.Ext(name)), riskInFolder(path.Base(folder), name))
	if risk == Certain && isExample(name) {
		return None
	}
	return risk
}

func riskOfName(name, extension string) Risk {
	switch name {
	case "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", ".netrc", "_netrc", ".git-credentials",
		".pgpass", ".htpasswd", ".vault-token", ".vault_pass", ".s3cfg", ".boto", ".dockercfg", ".authinfo", ".dev.vars",
		"credentials.json", ".credentials.json", "application_default_credentials.json", "credentials.tfrc.json", ".secrets":
		return Certain
	case ".npmrc", ".yarnrc", ".yarnrc.yml", ".pypirc", ".envrc", ".my.cnf", ".terraformrc", "kubeconfig", "auth.json", "token.json",
		"rclone.conf", "credentials", "credentials.toml", "credentials.yml", "credentials.yaml", "credentials.ini",
		"secrets.json", "secrets.toml", "secrets.yml", "secrets.yaml":
		return Possible
	}
	switch extension {
	case ".env", ".ppk", ".p12", ".pfx", ".jks", ".keystore", ".kdbx", ".tfstate":
		return Certain
	case ".key", ".tfvars", ".kubeconfig":
		return Possible
	case ".js", ".ts", ".mjs", ".cjs", ".md":
		return None // .env.d.ts is about the settings, and does not hold them
	}
	if strings.HasPrefix(name, ".env") && strings.ContainsAny(name[4:5], ".-_~") || strings.HasSuffix(name, ".tfstate.backup") ||
		strings.HasPrefix(name, "client_secret") && extension == ".json" {
		return Certain
	}
	return None
}

func riskInFolder(folder, name string) Risk {
	switch {
	case name == "credentials" && (folder == ".aws" || folder == ".gem"), folder == "gh" && name == "hosts.yml":
		return Certain
	case name == "config" && (folder == ".kube" || folder == ".aws"), folder == ".docker" && name == "config.json":
		return Possible
	}
	return None
}

func isExample(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"example", "sample", "template", "tmpl", "tpl", "dist", "schema"}, word)
	})
}
