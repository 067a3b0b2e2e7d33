package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/provider/internal/help"
	"github.com/kubeawait/kubeawait/provider/internal/lifecycle"
)

func attributeName(setting string) string { return strings.ReplaceAll(setting, "-", "_") }

// settingAttributes has one attribute for each of await's settings. HCL turns a bool
// or a number into a string by itself; the two that may be lists are dynamic.
func settingAttributes() map[string]schema.Attribute {
	all := map[string]schema.Attribute{}
	for _, setting := range await.Settings() {
		description := strings.TrimSuffix(setting.Help, ".") + ". Values: " + help.Values(setting) + "."
		if setting.Default != "" {
			description += " Default: " + setting.Default + "."
		}
		if lifecycle.TakesList(setting.Name) {
			all[attributeName(setting.Name)] = schema.DynamicAttribute{Optional: true, Description: description}
		} else {
			all[attributeName(setting.Name)] = schema.StringAttribute{Optional: true, Description: description}
		}
	}
	return all
}

func settingsIn(a attributes) lifecycle.Settings {
	settings := lifecycle.Settings{}
	for _, setting := range await.Settings() {
		name := attributeName(setting.Name)
		if !a.known(name) {
			continue
		}
		settings[setting.Name] = a.text(name)
		if _, isList := toJSON(a[name]).([]any); isList {
			list, _ := json.Marshal(append([]string{}, a.list(name)...)) // an empty list must not become null
			settings[setting.Name] = string(list)
		}
	}
	return settings
}

// validateSettings reports each bad setting at its attribute.
func validateSettings(a attributes, diags *diag.Diagnostics) {
	for _, problem := range settingsIn(a).Problems() {
		name := attributeName(problem.Field)
		diags.AddAttributeError(path.Root(name), "Invalid "+name, problem.Message)
	}
	for operation := range attributesOf(a["timeouts"]) {
		reason := lifecycle.WhyInvalid(nil, await.Timeout(timeout(a, operation)))
		if reason != "" {
			diags.AddAttributeError(path.Root("timeouts").AtName(operation), "Invalid timeout", reason)
		}
	}
}

// warnOfIgnoredSettings reports the bad annotations that a refresh found.
func warnOfIgnoredSettings(result await.Result, diags *diag.Diagnostics) {
	for _, warning := range result.Warnings {
		if lifecycle.IsIgnoredSetting(warning) {
			diags.AddWarning(result.Ref.String(), warning)
		}
	}
}

func refuseEmpty(a attributes, diags *diag.Diagnostics, names ...string) {
	for _, name := range names {
		if toJSON(a[name]) == "" {
			diags.AddAttributeError(path.Root(name), "Invalid "+name, name+" must not be empty.")
		}
	}
}

// timeoutsBlock has an entry for a deletion only if the resource writes.
func timeoutsBlock(ctx context.Context, writes bool) schema.Block {
	const description = "How long %s may take as a whole, such as `5m`. It overrides `timeout`."
	block := timeouts.Block(ctx, timeouts.Opts{
		Create: true, CreateDescription: fmt.Sprintf(description, "the creation"),
		Update: true, UpdateDescription: fmt.Sprintf(description, "an update"),
		Delete: writes, DeleteDescription: fmt.Sprintf(description, "the deletion"),
	}).(schema.SingleNestedBlock)
	block.Description = "A limit for each operation, which covers its writes and its waits together."
	return block
}

// timeout returns an operation's entry in the timeouts block, or zero.
func timeout(a attributes, operation string) time.Duration {
	d, _ := time.ParseDuration(attributesOf(a["timeouts"]).text(operation)) // the block's validator reports a bad one
	return d
}
