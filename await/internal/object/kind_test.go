package object

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyKubernetesOwnPackagesAreGuessed(t *testing.T) {
	for importPath, want := range map[string]string{
		"k8s.io/api/core/v1":                                       "v1",
		"k8s.io/api/autoscaling/v2":                                "autoscaling/v2",
		"k8s.io/api/rbac/v1":                                       "rbac.authorization.k8s.io/v1",
		"k8s.io/api/networking/v1beta1":                            "networking.k8s.io/v1beta1",
		"k8s.io/kube-aggregator/pkg/apis/apiregistration/v1":       "apiregistration.k8s.io/v1",
		"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1": "apiextensions.k8s.io/v1",

		"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions":                    "",
		"k8s.io/autoscaler/vertical-pod-autoscaler/pkg/apis/autoscaling.k8s.io/v1": "",
		"k8s.io/sample-controller/pkg/apis/samplecontroller/v1alpha1":              "",
		"k8s.io/apimachinery/pkg/apis/meta/v1":                                     "",
		"sigs.k8s.io/gateway-api/apis/v1":                                          "",
	} {
		version, known := builtInVersion(importPath)
		assert.Equal(t, want != "", known, importPath)
		assert.Equal(t, want, version.String(), importPath)
	}
}
