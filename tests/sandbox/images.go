package sandbox

// The name of a container's image chooses what it does. Any image that contains the last word of
// one of these names does the same, and every other image is healthy. Only the first such container
// of a pod misbehaves, and init containers always succeed.
const (
	// ImageHealthy is ready at once. In a pod that may finish, such as a Job's, it exits 0 after half a second.
	ImageHealthy = "registry.example/healthy:1"
	// ImageHealthyV2 is another healthy image, to update to.
	ImageHealthyV2 = "registry.example/healthy:2"
	// ImageSlow is healthy, but takes three seconds to become ready.
	ImageSlow = "registry.example/slow:1"
	// ImageNeverReady runs forever and fails its readiness probe, with an Unhealthy event.
	ImageNeverReady = "registry.example/never-ready:1"
	// ImageNotFound goes from ErrImagePull to ImagePullBackOff, with a "Failed to pull image" event.
	// As a kubelet does, it tries again after ten seconds.
	ImageNotFound = "registry.example/image-not-found:1"
	// ImageCrashLoop logs CrashLog and exits 1, without ever being ready. It restarts three times
	// within about five seconds, and then every ten.
	ImageCrashLoop = "registry.example/crash-loop:1"
	// ImageJobFails is ImageCrashLoop by a name that suits a Job: with restartPolicy Never, its pod fails.
	ImageJobFails = "registry.example/job-fails:1"
)

// CrashLog is the last log line of ImageCrashLoop and ImageJobFails, in the current and the previous log.
const CrashLog = "fatal: DATABASE_URL is not set"
