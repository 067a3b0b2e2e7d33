# Names the one stage that a pod takes next, or none. kwok picks at random among the stages that
# match, so all of them ask this program. $special matches the images that are not healthy.
(first(.spec.containers[] | select(.image | test($special))) // .spec.containers[0]) as $container
| (first(.status.containerStatuses[]? | select(.name == $container.name)) // null) as $status
| (first($container.image | scan($special)) // "healthy") as $image
| ($image == "crash-loop" or $image == "job-fails") as $crashes
| if .status.phase == "Succeeded" or .status.phase == "Failed" then
    if (.metadata.deletionGracePeriodSeconds // 0) > 0 then "remove" else "none" end
  elif .metadata.deletionTimestamp then "stop"
  elif $status == null then
    if $crashes then "create-crasher" else "create" end
  elif $status.state.waiting.reason == "ContainerCreating" then
    if $image == "image-not-found" then "fail-pull"
    elif $image == "never-ready" then "fail-probe"
    elif $image == "healthy" then "start-ready"
    else "start" end
  elif $status.state.waiting.reason == "ErrImagePull" then "back-off-pull"
  elif $status.state.waiting.reason == "ImagePullBackOff" and $image == "image-not-found" then "retry-pull"
  elif $status.state.waiting.reason == "CrashLoopBackOff" then
    if $status.restartCount < 3 then "restart-soon" else "restart-later" end
  elif $status.state.terminated then "back-off"
  elif $status.state.running and $crashes then "crash"
  elif $status.ready and .spec.restartPolicy != "Always" then "complete"
  elif $image == "slow" and ($status.ready | not) then "warm-up"
  else "none" end
