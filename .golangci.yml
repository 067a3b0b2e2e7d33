version: "2"

run:
  allow-serial-runners: true
  relative-path-mode: cfg
  build-tags: [operators, install] # they keep tests out of make test, but not out of lint

linters:
  default: standard # includes govet, which runs every analyzer of go vet
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - revive
    - unconvert
    - unparam

  settings:
    revive:
      rules:
        - name: exported
          arguments: [disable-stuttering-check]
        - name: package-comments

    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|NewTimer|NewTicker|Tick)$
          msg: use the injected clock

    # Imports run one way: provider, cmd -> apply -> await -> awaiters.
    depguard:
      rules:
        root-stays-light:
          files:
            - $all
            - "!${config-path}/provider/**"
            - "!${config-path}/tests/**"
            - "!${config-path}/bench/**"
            - "!${config-path}/examples/**"
          deny:
            - {pkg: github.com/pulumi/, desc: only provider/pulumi links Pulumi}
            - {pkg: github.com/hashicorp/terraform, desc: only provider/terraform links Terraform}
            - {pkg: github.com/opentofu/, desc: only provider/terraform links Terraform}
            - {pkg: github.com/kubeawait/kubeawait/provider/, desc: providers import the root and not the reverse}
            - {pkg: helm.sh/, desc: every host would inherit it}
            - {pkg: k8s.io/kubectl, desc: every host would inherit it}
            - {pkg: sigs.k8s.io/controller-runtime, desc: every host would inherit it}
            - {pkg: github.com/charmbracelet/, desc: every host would inherit it}
            - {pkg: charm.land/, desc: every host would inherit it}
        only-the-command:
          files: [$all, "!${config-path}/cmd/**"]
          deny:
            - {pkg: github.com/spf13/cobra, desc: only cmd parses a command line}
            - {pkg: github.com/kubeawait/kubeawait/cmd/, desc: nothing imports the command}
        await:
          files: ["${config-path}/await/**"]
          deny:
            - {pkg: github.com/kubeawait/kubeawait/apply, desc: await only observes}
        awaiters:
          list-mode: lax
          files: ["${config-path}/awaiters/**"]
          allow: [k8s.io/client-go/util/jsonpath]
          deny:
            - {pkg: k8s.io/client-go, desc: rules do no I/O}
            - {pkg: net/http, desc: rules do no I/O}
            - {pkg: github.com/kubeawait/kubeawait/clock, desc: rules take the time from the snapshot}
            - {pkg: github.com/kubeawait/kubeawait/retry, desc: rules do no I/O}
        below-await:
          files:
            - ${config-path}/awaiters/**
            - ${config-path}/clock/**
            - ${config-path}/retry/**
            - ${config-path}/manifest/**
            - ${config-path}/internal/**
          deny:
            - {pkg: github.com/kubeawait/kubeawait/apply, desc: imports run from apply to await to awaiters}
            - {pkg: github.com/kubeawait/kubeawait/await$, desc: imports run from apply to await to awaiters}
            - {pkg: github.com/kubeawait/kubeawait/await/, desc: imports run from apply to await to awaiters}
        below-awaiters:
          files: ["${config-path}/internal/**", "${config-path}/clock/**", "${config-path}/retry/**"]
          deny:
            - {pkg: github.com/kubeawait/kubeawait/awaiters, desc: what every layer shares imports none of them}
        no-kubeconfig-in-the-library:
          files: ["${config-path}/apply/**", "${config-path}/await/**", "${config-path}/awaiters/**"]
          deny:
            - {pkg: github.com/kubeawait/kubeawait/internal/kubeconfig, desc: the host gives the connection}
        # Only package await calls the engine's parts. They share only what is allowed here.
        engine-parts:
          list-mode: lax
          files:
            - ${config-path}/await/internal/**
          allow:
            - github.com/kubeawait/kubeawait/await/internal/object
            - github.com/kubeawait/kubeawait/await/internal/wake
            - github.com/kubeawait/kubeawait/await/internal/watch
          deny:
            - {pkg: github.com/kubeawait/kubeawait/await/internal/, desc: only package await calls the parts}
        # The same goes for package apply.
        apply-parts:
          list-mode: lax
          files:
            - ${config-path}/apply/internal/**
          allow:
            - github.com/kubeawait/kubeawait/apply/internal/core
            - github.com/kubeawait/kubeawait/apply/internal/release/
            - github.com/kubeawait/kubeawait/apply/internal/writer/
          deny:
            - {pkg: github.com/kubeawait/kubeawait/apply/internal/, desc: only package apply calls the parts}
        pure-parts:
          files:
            - ${config-path}/await/internal/judge/**
            - ${config-path}/await/internal/neighbours/**
            - ${config-path}/await/internal/timers/**
            - ${config-path}/apply/internal/diff/**
            - ${config-path}/apply/internal/plan/**
            - ${config-path}/apply/internal/release/inventory/**
            - ${config-path}/apply/internal/release/keep/**
            - ${config-path}/apply/internal/writer/mend/**
            - ${config-path}/apply/internal/writer/owners/**
          deny:
            - {pkg: context, desc: this part does no I/O}
            - {pkg: k8s.io/client-go, desc: this part does no I/O}
            - {pkg: github.com/kubeawait/kubeawait/await/internal/watch, desc: this part does no I/O}
            - {pkg: github.com/kubeawait/kubeawait/clock, desc: this part is given the time}

  exclusions:
    presets: [std-error-handling]
    rules:
      # The clock rule binds the library, and not its tests or the programs around it.
      - linters: [forbidigo]
        path: (_test\.go$|^(clock|cmd|tests|bench|examples|scripts)/)

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
