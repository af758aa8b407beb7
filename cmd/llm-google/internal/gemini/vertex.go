package gemini

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"kumi/lib/httpapi"
	"kumi/lib/wire"
)

const globalRegion = "global"

// vertex is a place in Google Cloud.
type vertex struct {
	region, project string
	// express is set for an API key, which needs no project.
	express bool
	// credentials is nil if a key or a header stands in for them.
	credentials *credentials
}

func openVertex(settings wire.Init) (*httpapi.API, *vertex, error) {
	v := &vertex{region: strings.ToLower(cmp.Or(settings.Region, globalRegion)), project: settings.Project}
	// The region is part of the host that gets the token.
	if strings.Trim(v.region, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return nil, nil, wire.Failf(wire.KindConfig, "%.40q is not a region; set region or GOOGLE_CLOUD_LOCATION to one such as global or us-central1", settings.Region)
	}
	key := httpapi.Bearer(settings.Key)
	if strings.HasPrefix(settings.Key, "AIza") || strings.HasPrefix(settings.Key, "AQ.") {
		key = map[string]string{keyHeader: settings.Key}
	}
	api := httpapi.New(cmp.Or(settings.BaseURL, "https://"+v.host()+"/v1beta1"), key, settings.Headers)
	v.express = api.Header.Get(keyHeader) != ""
	if !v.express && api.Header.Get("Authorization") == "" {
		if settings.Offline {
			return nil, nil, wire.Failf(wire.KindConfig, "Google's credentials need the network, and offline is set; give the provider a key, or unset offline and KUMI_OFFLINE")
		}
		v.credentials = &credentials{project: v.project}
		api.Sign = func(request *http.Request, _ []byte) error { return v.credentials.sign(request) }
	}
	return api, v, nil
}

func (v *vertex) host() string {
	switch v.region {
	case globalRegion:
		return "aiplatform.googleapis.com"
	case "us", "eu":
		return "aiplatform." + v.region + ".rep.googleapis.com"
	default:
		return v.region + "-aiplatform.googleapis.com"
	}
}

// locate returns the path of a model whose name has these steps.
func (v *vertex) locate(ctx context.Context, steps []string) (string, error) {
	switch {
	case len(steps) == 1:
		steps = []string{"publishers", "google", "models", steps[0]}
	case steps[0] == "projects":
		return escaped(steps...), nil
	case !slices.Contains([]string{"publishers", "models", "endpoints"}, steps[0]):
		steps = []string{"publishers", steps[0], "models", strings.Join(steps[1:], "/")}
	}
	project := v.project
	if project == "" && v.credentials != nil {
		found, err := v.credentials.get(ctx)
		if err != nil {
			return "", err
		}
		project = found.project
	}
	if project == "" && v.express {
		return escaped(steps...), nil
	}
	if strings.Trim(project, ".") == "" {
		return "", wire.Failf(wire.KindConfig, "no Google Cloud project is set; export GOOGLE_CLOUD_PROJECT, or set the provider's project")
	}
	return "/projects/" + url.PathEscape(project) + escaped("locations", v.region) + escaped(steps...), nil
}
