package server

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSchemaDescribesEverything(t *testing.T) {
	all := resourceSchemas()
	for name, spec := range all {
		assert.Contains(t, spec.Description, "type: "+name+"\n", "an example")
		for _, required := range spec.Required {
			assert.Contains(t, spec.Properties, required, name)
		}
	}
	all["provider"] = resourceSchema{Properties: configProperties()}
	for name, spec := range all {
		for key, property := range spec.Properties {
			assert.NotEmpty(t, property.Description, "%s of %s", key, name)
		}
	}
}
