version: "2"

run:
  build-tags: [slow, alpinebits]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/hotelierkit/enquiries]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - godox
    - intrange
    - misspell
    - modernize
    - nilnesserr
    - nilnil
    - nolintlint
    - revive
    - rowserrcheck
    - sloglint
    - testifylint
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [float-compare, require-error]
    staticcheck:
      # Errors that reach a person are sentences, and may start with a name.
      checks: [all, -ST1000, -ST1005, -QF1008]
    revive:
      rules:
        - name: context-keys-type
        - name: early-return
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming

    # Imports run one way: cmd, app, web, capabilities, foundations.
    depguard:
      rules:
        gin:
          list-mode: lax
          files: ["!**/internal/web/**"]
          deny:
            - { pkg: github.com/gin-gonic/gin, desc: Gin belongs in web }
        go-mail:
          list-mode: lax
          files: ["!**/internal/mailer/**"]
          deny:
            - { pkg: github.com/wneessen/go-mail, desc: go-mail belongs in mailer }
        gorm:
          list-mode: lax
          files: ["**/internal/web/**", "**/views/**", "!$test"]
          deny:
            - { pkg: gorm.io, desc: queries belong to a capability }
        testkit:
          list-mode: lax
          files: ["!$test", "!**/internal/testkit/**", "!**/cmd/bench/**"]
          deny:
            - { pkg: github.com/hotelierkit/enquiries/internal/testkit, desc: testkit is for tests and benchmarks }
        web:
          list-mode: lax
          files: ["**/internal/web/**", "!$test"]
          deny:
            - { pkg: github.com/hotelierkit/enquiries/internal/app, desc: app wires web }
        views:
          list-mode: lax
          files: ["**/views/**", "!$test"]
          deny:
            - { pkg: github.com/hotelierkit/enquiries/internal/app, desc: app wires views }
            - { pkg: github.com/hotelierkit/enquiries/internal/web/, desc: web renders views }
        email-views:
          list-mode: lax
          files: ["**/views/email/**", "!$test"]
          allow:
            - github.com/hotelierkit/enquiries/internal/i18n
            - github.com/hotelierkit/enquiries/internal/civil
          deny:
            - { pkg: github.com/hotelierkit/enquiries/views, desc: capabilities import the email views }
            - { pkg: github.com/hotelierkit/enquiries/internal/, desc: email views take plain values }
        foundations:
          list-mode: lax
          files: ["**/internal/{id,civil,plain,contact,fold,fault,tenant,i18n,postgres,queue,mailer}/**", "!$test"]
          allow:
            - github.com/hotelierkit/enquiries/internal/id
            - github.com/hotelierkit/enquiries/internal/civil
            - github.com/hotelierkit/enquiries/internal/contact
            - github.com/hotelierkit/enquiries/internal/fold
            - github.com/hotelierkit/enquiries/internal/plain
            - github.com/hotelierkit/enquiries/internal/fault
            - github.com/hotelierkit/enquiries/internal/tenant
            - github.com/hotelierkit/enquiries/internal/i18n
            - github.com/hotelierkit/enquiries/internal/postgres
            - github.com/hotelierkit/enquiries/internal/queue
            - github.com/hotelierkit/enquiries/internal/mailer
          deny:
            - { pkg: github.com/hotelierkit/enquiries/internal/, desc: a foundation imports only foundations }
            - { pkg: github.com/hotelierkit/enquiries/views, desc: a foundation has no pages }
        capabilities:
          list-mode: lax
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook,dispatch,inbox,export,insight,privacy,onboarding,alpinebits,metrics}/**", "!$test"]
          allow:
            - github.com/hotelierkit/enquiries/views/email
          deny:
            - { pkg: github.com/hotelierkit/enquiries/internal/app, desc: app wires capabilities }
            - { pkg: github.com/hotelierkit/enquiries/internal/web/, desc: web calls capabilities }
            - { pkg: github.com/hotelierkit/enquiries/views, desc: only the email views are below capabilities }

        # Each capability imports only those before it. A rule bars one from all that come earlier.
        before-hotel:
          files: ["**/internal/audit/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/hotel }]
        before-account:
          files: ["**/internal/{audit,hotel}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/account }]
        before-apikey:
          files: ["**/internal/{audit,hotel,account}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/apikey }]
        before-enquiry:
          files: ["**/internal/{audit,hotel,account,apikey}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/enquiry }]
        before-reply:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/reply }]
        before-alert:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/alert }]
        before-spam:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/spam }]
        before-duplicate:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/duplicate }]
        before-feed:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/feed }]
        before-webhook:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/webhook }]
        before-dispatch:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/dispatch }]
        before-inbox:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook,dispatch}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/inbox }]
        before-export:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook,dispatch,inbox}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/export }]
        before-insight:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook,dispatch,inbox,export}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/insight }]
        before-privacy:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook,dispatch,inbox,export,insight}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/privacy }]
        before-onboarding:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook,dispatch,inbox,export,insight,privacy}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/onboarding }]
        before-alpinebits:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook,dispatch,inbox,export,insight,privacy,onboarding}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/alpinebits }]
        before-metrics:
          files: ["**/internal/{audit,hotel,account,apikey,enquiry,reply,alert,spam,duplicate,feed,webhook,dispatch,inbox,export,insight,privacy,onboarding,alpinebits}/**", "!$test"]
          deny: [{ pkg: github.com/hotelierkit/enquiries/internal/metrics }]
