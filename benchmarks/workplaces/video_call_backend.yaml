broad:
  Keep calls connected and looking good: [ice_restart, turn_expiry, simulcast, keyframe, ghost, drain]
  Look after call recordings: [rec_sync, rec_retention, review_consent]
  Keep the backend easy to work on and ship: [flaky, lint, room_refactor, merge_pion, docs_signal, release]
activities:
  ice_restart:
    tickets: ["CALL-301: Support ICE restart for participants in a room", "My call drops when I walk from wifi to mobile data"]
    reports: ["Calls survive a network change.", "Peers get a 20 s grace period and renegotiate with fresh ICE credentials."]
  turn_expiry:
    tickets: ["Refresh TURN credentials during a call", "Office users are cut off after exactly an hour"]
    reports: ["Relayed calls outlast the credential lifetime.", "New ICE servers are pushed at 80% of the TTL."]
  simulcast:
    tickets: ["Pick each subscriber's video layer from its bandwidth", "People on slow connections get stuttering video in calls"]
    reports: ["Weak links receive a smaller layer.", "The allocator steps down at once and up after five stable seconds."]
  keyframe:
    tickets: ["Request a keyframe when a participant subscribes to a track", "Tiles stay black for ages after joining a call"]
    reports: ["Video appears promptly on join.", "A throttled PLI is sent once the downtrack is bound."]
  ghost:
    tickets: ["Remove dead participants from the room roster", "Someone who left still shows up in the call"]
    reports: ["Stale participants disappear.", "Presence entries expire without a heartbeat and a leave event is broadcast."]
  lobby:
    tickets: ["CALL-322: Hold guests in a lobby before they join the room", "Hosts want to choose who gets into a call"]
    reports: ["Added a waiting room.", "Guests get no tracks or roster until a host admits them."]
  host_mute:
    tickets: ["Enforce host mute on a participant's audio track", "A noisy attendee can still be heard after I silence them"]
    reports: ["The server enforces mute.", "The forwarder drops force-muted audio whatever the client does."]
  rec_sync:
    tickets: ["Align audio and video tracks in room recordings", "Lips do not match voices when replaying a call"]
    reports: ["Recordings stay in sync.", "The muxer uses sender reports and fills DTX gaps with silence."]
  rec_retention:
    tickets: ["Delete room recordings after the retention period", "Customers want old calls gone after 30 days"]
    reports: ["Expired recordings are purged.", "A nightly sweeper removes objects and rows, skipping legal holds."]
  review_consent:
    tickets: ["Review PR 912, participant consent for recording", "Check the change that asks people before they are taped"]
    reports: ["Reviewed 912 with two blockers.", "Late joiners are captured before consenting, and withdrawal is ignored."]
  drain:
    tickets: ["Drain rooms from an SFU node before shutdown", "Every deploy hangs up on people"]
    reports: ["Deploys wait for live calls.", "SIGTERM stops new room placement and waits for existing rooms to end."]
  cpu_probe:
    tickets: ["Investigate SFU CPU use in large rooms", "Work out why the all-hands call turned choppy"]
    reports: ["Found the cause of the CPU spike.", "The profile shows roster JSON being encoded per recipient on every speaker change."]
  flaky:
    tickets: ["Fix the flaky room join test in CI", "Developers keep rerunning builds until they pass"]
    reports: ["The join test is stable.", "Replaced sleeps with event waits and fixed ports with ephemeral ones."]
  lint:
    tickets: ["Clear golangci-lint errors in the SFU and room packages", "The upgraded linter blocks every pull request"]
    reports: ["Lint passes.", "Handled unchecked errors and removed copied locks."]
  room_refactor:
    tickets: ["Split Room into roster, tracks and signalling", "The main call file is too big to change safely"]
    reports: ["room.go is split up.", "Extracted Roster and TrackRegistry with no behaviour change."]
  merge_pion:
    tickets: ["Merge the pion v4 branch into main", "Land the long-running media library upgrade"]
    reports: ["The v4 branch is merged.", "Resolved conflicts in the peer and downtrack code and tidied go.mod."]
  docs_signal:
    tickets: ["Document room signalling messages", "Client developers have to guess how to join a call"]
    reports: ["Wrote the protocol reference.", "Each message has its direction, fields and an example."]
  release:
    tickets: ["CALL-350: Release SFU 1.19", "Self-hosted customers are waiting for the call fixes"]
    reports: ["1.19.0 is tagged.", "Updated the chart and changelog and drafted upgrade notes."]
conversations:
  - |
    request[ice_restart]: peer=p_81 ice state: disconnected\npeer=p_81 ice state: failed\nroom=r_4 participant removed\n\nall i did was leave the building with my phone
    call: Read {"file_path": "internal/rtc/peer.go"}
    call: Edit {"file_path": "internal/rtc/peer.go", "new_string": "&webrtc.OfferOptions{ICERestart: true}"}
    delivers: We treated `failed` as final. The peer now gets a second chance:\n\n- `onICEState` starts a 20 s grace timer and sends a restart offer\n- subscriptions and track ids are kept\n- the roster shows `reconnecting` in the meantime\n\nThe recorder just sees a gap in packets, and a host mute remains in force. TURN credentials are reused, and anyone already admitted skips the lobby on return.
    follows: commit and open a draft PR
    call: Bash {"command": "git commit -am 'Restart ICE on failure' && git push -u origin HEAD && gh pr create --draft --fill"}
    delivers: Opened draft #918.
  - |
    request[turn_expiry]: why is there a spike at 3600s in the session length histogram, relay candidates only
    call: Grep {"pattern": "3600|time.Hour", "path": "internal"}
    delivers: That is the lifetime of the relay password.\n\n- `turn.Mint()` puts an expiry one hour ahead in the username\n- it is called once, from `handleJoin`\n- our relay rejects allocation refreshes after that time\n\nParticipants on direct paths never notice. The room token lasts a day and is not involved. The ghost cleanup then removes them from the roster, so it looks like an ordinary leave in analytics.
    follows: ok fix
    call: Edit {"file_path": "internal/signal/session.go"}
    delivers: Sessions now get fresh credentials at 48 minutes and reallocate.
  - |
    request[simulcast]: Implement the following plan:\n\n# Allocator\n\n## Problem\nEveryone is sent 720p, even at 400 kbps.\n\n## Design\n- read the TWCC estimate\n- choose q/h/f per downtrack\n- active speaker first\n\n## Not now\nSVC
    call: Write {"file_path": "internal/sfu/allocator.go"}
    call: Bash {"command": "go test ./internal/sfu/..."}
    delivers: The allocator is in and its tests pass.\n\n- audio is reserved first, then screen share, then the active speaker\n- `DownTrack.SetTarget` switches on the next keyframe\n- downgrades are immediate, while upgrades wait five seconds\n\nThe recorder always takes the top layer. Muted and lobby participants cost nothing in the budget, and after an ICE restart the estimate begins again from the lowest rung.
    follows: why 5
    delivers: With less, the test trace flapped between layers after every probe.
  - |
    request[keyframe]: join late, hear everyone instantly, see nothing for ~10s. bandwidth is fine
    call: Grep {"pattern": "PictureLossIndication", "path": "internal/sfu"}
    call: Edit {"file_path": "internal/sfu/downtrack.go", "new_string": "d.receiver.SendPLI(d.layer)"}
    delivers: New subscribers were receiving delta frames that they could not decode.\n\n- `DownTrack.Bind` now sends a PLI to the publisher\n- requests are limited to one per 500 ms for each layer\n- packets are held back until the full frame arrives\n\nThe limit matters when a host admits the whole lobby at once. Simulcast switching shares it, and recordings should lose their blank opening seconds too.
    request[lint]: oh and golangci is red on main, not from us. fix in its own commit
    call: Edit {"file_path": "internal/room/stats.go"}
    call: Bash {"command": "golangci-lint run && git commit internal/room/stats.go -m 'Fix copylocks'"}
    delivers: A value receiver copied a mutex. Fixed and committed.
  - |
    request[ghost]: HLEN room:r_77:members says 9. there are 4 of us
    call: Read {"file_path": "internal/room/presence.go"}
    call: Edit {"file_path": "internal/room/presence.go"}
    delivers: Entries were deleted only on a clean socket close, so a crashed node left them behind.\n\n- presence is now a sorted set scored by last heartbeat\n- `reapStale()` removes anything older than 45 s and broadcasts `participant_left`\n\nThat is longer than the ICE grace period, so people changing networks are safe. Empty rooms will now close properly, which also stops their recordings and lets a draining node exit.
    follows: rebase first
    call: Bash {"command": "git pull --rebase --autostash origin main"}
    delivers: Rebased with no conflicts.
  - |
    request[lobby]: anyone with the link walks straight in. clinics hate it. need knock + admit/deny
    call: Write {"file_path": "internal/room/lobby.go"}
    call: Edit {"file_path": "internal/signal/join.go"}
    delivers: Guests now wait when the room has `require_admit` set.\n\n- hosts receive `knock` and answer with `admit` or `deny`\n- no peer connection or TURN credentials exist before admission\n- unanswered knocks lapse after ten minutes\n\nWaiting guests are not in the roster, do not count towards the participant limit and cannot appear in a recording. The role check is the same one that host mute uses.
    follows: what if the host isnt there yet
    delivers: They stay queued, and the host gets the list on joining.
  - |
    request[host_mute]: internal/signal/moderate.go:52 only forwards a polite message to the client?? old android ignores it and keeps talking
    call: Read {"file_path": "internal/signal/moderate.go"}
    call: Edit {"file_path": "internal/sfu/receiver.go", "new_string": "if r.forceMuted.Load() { continue }"}
    delivers: It was only advisory. The SFU now enforces it:\n\n- `Receiver` drops audio while `forceMuted` is set\n- the flag belongs to the participant, so republishing the track does not clear it\n- sequence numbers are rewritten to avoid a NACK burst afterwards\n\nThe drop happens before the recorder and active speaker detection, so neither hears them. Video layers and the lobby permissions are unchanged.
  - |
    request[rec_sync]: ffprobe on a customer mp4:\nvideo duration=3412.4\naudio duration=3409.1\nfine at the start, dubbed movie by the end
    call: Read {"file_path": "internal/recorder/mux.go"}
    call: Edit {"file_path": "internal/recorder/mux.go"}
    delivers: Opus packets were written back to back, so every silent gap shortened the audio.\n\n- timestamps now come from RTCP sender reports\n- `fillGap()` inserts silence for DTX and packet loss\n\nHost mutes and ICE restarts cause the same gaps and are covered. Live calls were never affected, because browsers do their own alignment. The upload step and the retention sweeper are unchanged, and existing files stay as they are.
    follows: add a fixture w/ a long pause
    call: Write {"file_path": "internal/recorder/mux_gap_test.go"}
    delivers: Added one with 30 s of silence.
  - |
    request[rec_retention]: legal noticed the bucket has mp4s from 3 years ago. contract says 30d unless on hold
    call: Grep {"pattern": "retention_days", "path": "."}
    call: Write {"file_path": "internal/jobs/sweep_recordings.go"}
    delivers: The setting was stored but nothing read it. I added a nightly sweeper:\n\n- it selects by `ended_at` and the tenant's `retention_days`\n- rows with `legal_hold` are skipped\n- the object is deleted before the row, so retries are safe\n\nRaw per-track files left by the muxer go too. Room history and participant consent records are kept. It ships in dry-run mode so that you can check the counts first.
    request[docs_signal]: different topic, ios team asks what fields are in track_published. write it down somewhere
    call: Edit {"file_path": "docs/signalling.md"}
    delivers: Added the fields and an example payload.
  - |
    request[review_consent]: thoughts on #912? im meant to approve it by 3
    call: Bash {"command": "gh pr diff 912"}
    call: Read {"file_path": "internal/recorder/consent.go"}
    delivers: I would not approve the consent change yet.\n\n- **Blocker:** `OnTrackPublished` attaches the recorder without checking, so late joiners are captured before they answer\n- **Blocker:** withdrawing updates Redis but never detaches the track\n- **Nit:** the new message is missing from the signalling docs\n\nLobby guests are handled correctly, and the answer survives a reconnect. It does not touch the muxer or the retention job.
    follows: leave those as comments, be nice
    call: Bash {"command": "gh pr review 912 --comment -F /tmp/912.md"}
    delivers: Posted.
  - |
    request[drain]: rolled out at 2pm, 340 meetings died. we cant keep shipping at midnight only
    call: Edit {"file_path": "cmd/sfu/main.go"}
    call: Edit {"file_path": "deploy/chart/values.yaml", "new_string": "terminationGracePeriodSeconds: 14400"}
    delivers: SIGTERM used to close every peer at once. Now:\n\n- the node marks itself `draining`, and `PickNode` stops placing rooms there\n- existing rooms carry on and still accept participants\n- the process exits when they are empty, or after four hours\n\nRecordings finish uploading before exit. Stale roster entries could hold a node open, so this relies on the presence reaper. TURN runs separately and is unaffected.
    follows: gauge for rooms remaining pls
    call: Edit {"file_path": "internal/metrics/metrics.go"}
    delivers: Added sfu_draining_rooms.
  - |
    request[cpu_probe]: pprof from thursday's 280 person thing is in /tmp/cpu.pb.gz. what happened? no changes yet
    call: Bash {"command": "go tool pprof -top -cum /tmp/cpu.pb.gz"}
    call: Read {"file_path": "internal/room/broadcast.go"}
    delivers: Most of the time went on signalling.\n\n- 58%: `broadcastRoster` encodes the full list for each recipient whenever the speaker changes\n- 21%: SRTP, which is normal at that size\n- 4%: the simulcast allocator\n\nThe broadcast holds the room lock, so forwarding stalls behind it. Keyframe requests rose as a result of those stalls. The recorder was on another node. Encoding once and sending deltas should remove most of it.
    social: huh, would have bet on srtp
    pleasantry: It is the usual suspect.
  - |
    request[flaky]: --- FAIL: TestThreePeersJoin (2.01s)\n    join_test.go:88: want 2 tracks, got 1\n\npasses on rerun, as always
    call: Edit {"file_path": "test/join_test.go"}
    call: Bash {"command": "go test ./test -run ThreePeers -race -count=100"}
    delivers: The test slept for two seconds and hoped that negotiation had finished.\n\n- it now waits on `OnTrack` through `waitTracks(t, n)`\n- each server gets an ephemeral UDP port\n\nIt passed 100 runs under the race detector. I found no fault in the room or ICE code. The lobby and recording tests use the same server helper, so they get the port change as well.
  - |
    request[lint]: downtrack.go:141:18: Error return value of `pc.WriteRTCP` is not checked (errcheck)\n37 issues since the version bump
    call: Edit {"file_path": "internal/sfu/downtrack.go"}
    call: Bash {"command": "golangci-lint run ./..."}
    delivers: All 37 are cleared.\n\n- 26 `errcheck`: RTCP writes log at debug level, and close errors are joined\n- 8 `revive`: unused parameters in signalling handlers\n- 3 `govet`: copied locks in participant snapshots\n\nThe edits touch the keyframe, mute and recorder paths but do not change their logic. I added no `nolint` comments, and the generated protobuf files are still excluded from the run.
    follows: squash and push
    call: Bash {"command": "git commit -am 'Fix lint' && git push"}
    delivers: Pushed as one commit.
  - |
    request[room_refactor]: ## Why\nroom.go is 2,300 lines under one mutex\n\n## Steps\n1. membership out\n2. publish/subscribe bookkeeping out\n3. handlers to signal/\n\n## Rule\nMoves only
    call: Write {"file_path": "internal/room/roster.go"}
    call: Write {"file_path": "internal/room/tracks.go"}
    call: Bash {"command": "go test -race ./internal/..."}
    delivers: `room.go` is down to 410 lines and the tests pass.\n\n- `Roster` owns participants, presence and the lobby queue\n- `TrackRegistry` owns publications and subscriptions\n- message handlers, including host mute, are in `signal/`\n\nThe recorder now depends only on the registry. I kept the single lock and the expensive roster broadcast as they were. The pion branch will probably conflict in `tracks.go` when it lands.
  - |
    request[merge_pion]: deps/pion-v4 has been approved for a week and keeps rotting. get it in
    call: Bash {"command": "git checkout main && git merge deps/pion-v4"}
    call: Edit {"file_path": "internal/rtc/peer.go"}
    call: Bash {"command": "go mod tidy && go test ./... && git commit -a --no-edit"}
    delivers: Merged locally, with all tests passing. The conflicts were:\n\n- `peer.go`: kept the ICE restart timer on top of the new API\n- `downtrack.go`: kept the PLI on bind and updated the imports\n- `go.sum`: regenerated\n\nThe recorder's sample builder needed only an import change. Simulcast header extensions are now registered by default, so I dropped our duplicate. Room and TURN code merged cleanly.
    request[rec_retention]: while i have you, the 30 day purge leaves the thumbnails behind
    call: Edit {"file_path": "internal/jobs/sweep_recordings.go"}
    delivers: It now deletes everything under the recording's prefix.
  - |
    request[docs_signal]: partner is reverse engineering our websocket from devtools. embarrassing. give them something to read
    call: Read {"file_path": "internal/signal/messages.go"}
    call: Write {"file_path": "docs/signalling.md"}
    delivers: `docs/signalling.md` covers all 21 messages.\n\n- a sequence diagram runs from `join` through offer and answer to the first track\n- each message has its direction, fields and an example\n- close codes say whether to retry\n\nThere are short sections on the lobby, host mute, ICE restarts and TURN refresh. I marked `set_layer` as internal and left recording consent out, since that pull request has not merged.
    follows: drop the internal one entirely
    call: Edit {"file_path": "docs/signalling.md"}
    delivers: Removed.
  - |
    request[release]: tag time. 1.19, chart too
    call: Edit {"file_path": "deploy/chart/Chart.yaml", "new_string": "appVersion: 1.19.0"}
    call: Edit {"file_path": "CHANGELOG.md"}
    call: Bash {"command": "git commit -am 'v1.19.0' && git tag v1.19.0 && git push origin main v1.19.0"}
    delivers: `v1.19.0` is pushed. The notes list:\n\n- **New:** room lobby, bandwidth-based layers and node draining\n- **Fixed:** hour-long TURN calls, ghost participants and recording drift\n\nThe upgrade section warns that pods may take four hours to terminate and that the retention sweeper starts in dry-run mode. The chart version is bumped to match, and the image will be published when the tag workflow finishes.
  - |
    request[ice_restart]: > what if both sides send an offer after the network flips?\n\ncomment on my reconnect PR, no idea, handle it
    call: Bash {"command": "gh pr view 918 --comments"}
    call: Edit {"file_path": "internal/rtc/negotiate.go"}
    delivers: It would have failed with an invalid signalling state.\n\n- the server now ignores a colliding offer and lets the client roll back\n- candidates carrying the old `ufrag` are discarded\n- track changes queue until the state is stable\n\nThat last point covers someone being admitted from the lobby in the middle of a restart. The TURN refresh goes through the same queue, and the roster sees no extra events.
  - |
    request[simulcast]: hotel wifi guy flips sharp/blurry/sharp every few secs
    call: Read {"file_path": "internal/sfu/allocator.go"}
    call: Edit {"file_path": "internal/sfu/allocator.go", "new_string": "const upgradeHeadroom = 1.25"}
    delivers: His estimate sits right at the bitrate of the middle layer.\n\n- stepping up now needs 25% headroom\n- each failed upgrade doubles the wait, up to a minute\n\nEvery switch also asked the publisher for a keyframe, so other participants in the room should see fewer bursts. Audio priority and the recorder's subscription are unchanged. His ICE connection stayed up throughout, according to the log.
    request[flaky]: and TestThreePeersJoin timed out in CI again, sort that too
    call: Edit {"file_path": "test/join_test.go"}
    delivers: The callback was registered after the offer. It is now registered before.
  - |
    request[ghost]: refresh the tab and theres two of me, one frozen
    call: Grep {"pattern": "func .*Roster. Add", "path": "internal/room"}
    call: Edit {"file_path": "internal/room/roster.go"}
    delivers: The old session lingered until its heartbeat expired.\n\n- `Roster.Add` now evicts an entry with the same identity and device\n- its tracks are unpublished before the new ones are announced\n- a second device is still allowed\n\nThe host role and any forced mute carry over, and you are not sent back to the lobby. An ICE restart keeps its session id, so it never takes this path.
    follows: ship it
    call: Bash {"command": "git commit -am 'Evict replaced sessions' && git push"}
    delivers: Pushed.
  - |
    request[rec_sync]: in playback whoever joined late answers questions before their mouth moves
    call: Edit {"file_path": "internal/recorder/clock.go"}
    call: Bash {"command": "go test ./internal/recorder"}
    delivers: Both of a late participant's tracks were placed at their join time, although the video starts only at its first keyframe.\n\n- `trackOffset()` now uses the first written sample of each track\n- the gap is filled with the avatar tile\n\nThe recorder tests pass. This is separate from the silence drift fixed earlier, and layer switches do not affect it. Live forwarding in the room is untouched.
