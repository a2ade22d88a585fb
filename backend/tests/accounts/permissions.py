"""Who may do what. A new route fails test_permissions.py until someone decides which list it belongs in.

Each line is a method and a path below /api/v1.
"""

# Needs no sign-in.
ANYONE = """
POST /auth/inspect-link
POST /auth/join
POST /auth/reset-password
POST /auth/setup
GET /auth/sign-in
POST /auth/sign-in
GET /auth/sso
GET /auth/sso/callback
GET /auth/sso/start
GET /healthz
GET /readyz
"""

# Viewers and read tokens may, since it changes nothing.
READING = """
GET /artifacts/{artifact_id}/content
GET /batches/{batch}
GET /bin/runs
GET /bin/runs/{run}
GET /bin/studies
GET /bin/studies/{study}
GET /built-in-plans
GET /built-in-plans/{name}
GET /change-points
GET /change-points/{change_id}
GET /change-points/{change_id}/comments
POST /checks
GET /comparisons
POST /comparisons
POST /comparisons/options
GET /executions
GET /executions/{execution_id}
GET /facets
POST /figures/csv
POST /figures/data
GET /figures/pinned
GET /metrics
GET /status
POST /figures/suggestions
GET /figures/{figure_id}
GET /figures/{figure_id}/comments
GET /histories
GET /histories/{case_id}
GET /histories/{case_id}/points.csv
GET /hosts
GET /hosts/{host}
GET /hosts/{host}/inventory
GET /jobs/{job_id}
GET /labels
GET /plan-schema
POST /plans/preview
POST /plans/validate
GET /published-figures/{figure}/beside
GET /published-figures/{figure}/csv
GET /queue
GET /runs
POST /runs/move/preview
POST /runs/preview
POST /runs/relabel/preview
GET /runs/{run}
GET /runs/{run}/again
GET /runs/{run}/comments
GET /runs/{run}/log
GET /saved-filters
POST /schedules/preview
GET /search
GET /series
GET /studies
GET /studies/{study}
GET /studies/{study}/acknowledgements
GET /studies/{study}/bundle
GET /studies/{study}/claims
GET /studies/{study}/figures
GET /studies/{study}/numbers.csv
GET /studies/{study}/numbers.xlsx
GET /studies/{study}/plan
GET /studies/{study}/published-figures
GET /studies/{study}/report
GET /studies/{study}/schedules
GET /studies/{study}/test-bed
GET /targets
GET /targets/{target}
GET /targets/{target}/databases
GET /tokens
POST /uploads/inspect
POST /uploads/plan
GET /vsphere-servers
GET /vsphere-servers/{server}
GET /workloads
"""

# Changes only the caller's own things: any role may, but no read token.
PERSONAL = """
POST /auth/password
POST /auth/sign-out
POST /saved-filters
DELETE /saved-filters/{filter_id}
PATCH /saved-filters/{filter_id}
POST /tokens
DELETE /tokens/{token_id}
"""

# Changes what the team shares.
MEMBERS = """
DELETE /acknowledgements/{acknowledgement_id}
PATCH /artifacts/{artifact_id}
POST /attachments
POST /batches/{batch}/cancel
POST /bin/runs/restore
POST /bin/studies/{study}/restore
POST /bundles
POST /change-points/{change_id}/comments
DELETE /change-points/{change_id}/decision
PUT /change-points/{change_id}/decision
DELETE /comments/{comment_id}
PATCH /comments/{comment_id}
POST /executions
POST /executions/{execution_id}/cancel
POST /executions/{execution_id}/pause
POST /executions/{execution_id}/resume
POST /executions/{execution_id}/retry
POST /figures
DELETE /figures/{figure_id}
PATCH /figures/{figure_id}
POST /figures/{figure_id}/comments
POST /histories/{case_id}/notes
DELETE /history-notes/{note_id}
PATCH /history-notes/{note_id}
POST /hosts/{host}/reservations
POST /quick-start
DELETE /reservations/{reservation_id}
POST /runs
POST /runs/delete
POST /runs/move
POST /runs/parse
POST /runs/relabel
DELETE /runs/{run}
PATCH /runs/{run}
POST /runs/{run}/acknowledgements
POST /runs/{run}/cancel
POST /runs/{run}/comments
POST /runs/{run}/parse
DELETE /schedules/{schedule_id}
PATCH /schedules/{schedule_id}
POST /studies
DELETE /studies/{study}
PATCH /studies/{study}
POST /studies/{study}/acknowledgements
PUT /studies/{study}/figures/order
PUT /studies/{study}/plan
POST /studies/{study}/schedules
PATCH /trials/{trial_id}
POST /uploads
"""

# Hosts, credentials, volumes, commands, notification addresses, people, and what cannot be undone.
ADMINS = """
GET /audit
GET /audit/choices
POST /bin/runs/purge
POST /bin/studies/{study}/purge
GET /channels
POST /channels
DELETE /channels/{channel}
PATCH /channels/{channel}
GET /channels/{channel}/deliveries/{delivery_id}
POST /channels/{channel}/test
GET /commands
POST /commands
DELETE /commands/{command}
GET /commands/{command}
PUT /commands/{command}
POST /hosts
DELETE /hosts/{host}
PATCH /hosts/{host}
POST /hosts/{host}/check
POST /hosts/{host}/host-key/confirm
POST /hosts/{host}/host-key/fetch
POST /hosts/{host}/leftovers/remove
DELETE /hosts/{host}/maintenance
PUT /hosts/{host}/maintenance
POST /hosts/{host}/targets
POST /hosts/{host}/vms
GET /invitations
POST /invitations
DELETE /invitations/{invitation_id}
POST /jobs/{job_id}/cancel
DELETE /targets/{target}
PATCH /targets/{target}
POST /targets/{target}/check
POST /targets/{target}/databases
DELETE /targets/{target}/databases/{database}
PATCH /targets/{target}/databases/{database}
POST /targets/{target}/host-key/confirm
POST /targets/{target}/power
POST /targets/{target}/restore
POST /targets/{target}/storage
POST /targets/{target}/volumes
DELETE /targets/{target}/volumes/{volume}
PATCH /targets/{target}/volumes/{volume}
GET /users
PATCH /users/{user}
POST /users/{user}/reset-link
POST /vsphere-servers
DELETE /vsphere-servers/{server}
PATCH /vsphere-servers/{server}
POST /vsphere-servers/{server}/certificate/confirm
POST /vsphere-servers/{server}/certificate/fetch
POST /vsphere-servers/{server}/check
"""
