package cluster

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/kubeawait/kubeawait/await"
	"github.com/kubeawait/kubeawait/awaiters"
	"github.com/kubeawait/kubeawait/tests/sandbox"
)

func TestAwaitWithRestrictedRoles(t *testing.T) {
	runScenes(t, map[string]func(scene){
		"no right at all":             testNoRight,
		"only get":                    testOnlyGet,
		"only by name":                testOnlyByName,
		"no right to pods":            testNoRightToPods,
		"no right to logs and events": testNoRightToLogs,
		"no right to nodes":           testNoRightToNodes,
		"no right to storage classes": testNoRightToClasses,
		"no right to CRDs":            testNoRightToDefinitions,
	})
}

func rightTo(verbs, resources string, names ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{"*"}, Verbs: strings.Fields(verbs), Resources: strings.Fields(resources), ResourceNames: names}
}

// withRBAC returns the scene with a Client that has only these rights, in the namespace.
func withRBAC(s scene, rules ...rbacv1.PolicyRule) scene {
	return s.as(cluster.Account(s.T, s.namespace, sandbox.Rights{Namespace: rules}).Config)
}

func testNoRight(s scene) {
	s = withRBAC(s)
	web := s.deploy(twoReplicas, imageV1)
	s.creation(web).fails(await.ErrUnobservable, "no right to get deployments.apps in namespace "+s.namespace)
	s.deletion(web).fails(await.ErrUnobservable) // a refusal is not absence
	_, err := s.client.Read(s.ctx, web)
	require.ErrorIs(s, err, await.ErrUnobservable)
	s.creation(s.apply(sceneConfigMap)).ready() // it needs no request
}

func testOnlyGet(s scene) {
	s = withRBAC(s, rightTo("get", "deployments"))
	web := s.deploy(twoReplicas, imageGated)
	w := s.creation(web)
	s.passProbes(1)
	w.says("1 of 2 pods")
	s.passProbes(1)
	w.warns("polling")
	s.runs(imageGated, imageGated)

	w = s.deletion(web).says("not marked for deletion")
	s.remove(web, "Background")
	w.endsAs(awaiters.Gone)
}

// So many waits would share one watch of the namespace, which this role does not allow.
func testOnlyByName(s scene) {
	names := []string{"a", "b", "c", "d", "e", "f"}
	s = withRBAC(s, rightTo("get list watch", "deployments", names...))
	var waits []*sceneWait
	for _, name := range names {
		waits = append(waits, s.creation(s.deploy(sceneApp{kind: "Deployment", name: name}, imageGated)).says("0 of 1 pod"))
	}
	s.passProbes(len(names))
	for _, w := range waits {
		s.has(w.ready().Object, replicaCounts, "1 1 1")
		require.NotContains(s, w.transcript(), "polling")
	}
}

func testNoRightToPods(s scene) {
	s = withRBAC(s, rightTo("get list watch", "deployments"))
	app := sceneApp{kind: "Deployment", noProbe: true}
	old := s.deploy(app, imageV1)
	w := s.creation(old)
	w.warns("no right to list pods")
	require.Contains(s, w.transcript(), "making sure that pods stay ready for 5s")
	s.runs(imageV1)

	app.spec = "progressDeadlineSeconds: 1"
	s.update(old, s.deploy(app, sandbox.ImageNotFound)).fails(await.ErrFailed, "ProgressDeadlineExceeded")
}

func testNoRightToLogs(s scene) {
	s = withRBAC(s, rightTo("get list watch", "deployments replicasets pods"))
	w := s.creation(s.deploy(sceneApp{kind: "Deployment"}, sandbox.ImageCrashLoop))
	w.fails(await.ErrFailed, "keeps crashing", "exit code 1")
	require.Empty(s, w.result.Causes[0].Log)
}

func testNoRightToNodes(s scene) {
	s = withRBAC(s, rightTo("get list watch", "daemonsets pods"))
	w := s.creation(s.deploy(sceneApp{kind: "DaemonSet"}, imageGated))
	s.passProbes(2)
	w.says("2 of 3 pods")
	s.passProbes(1)
	w.ready()
	s.runs(imageGated, imageGated, imageGated)
}

func testNoRightToClasses(s scene) {
	applyStorageClass(s, "WaitForFirstConsumer", "")
	claim := applyPVC(s, "storageClassName: NS")
	withRBAC(s, rightTo("get list watch", "persistentvolumeclaims events")).creation(claim, await.OnlyConfirmed()).ready()

	blind := withRBAC(s, rightTo("get list watch", "persistentvolumeclaims")).creation(claim).endsAs(awaiters.Ready)
	require.False(s, blind.Confirmed)
	s.has(claim, "{.status.phase}", "Pending")
}

func testNoRightToDefinitions(s scene) {
	serveWidgets(s, `kubeawait.io/instance-ready-when: "false"`, withStatus)
	s = withRBAC(s, rightTo("get list watch", "widgets"))
	widget := applyWidget(s, 1)
	w := s.creation(widget).says("Progressing") // discovery shows that a status is to come
	s.edit(widget, widgetIsReady, "status")
	w.ready()
}
