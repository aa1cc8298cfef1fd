broad:
  Keep the thermostat's heating control correct: [short_cycle, relay_boot, sensor_offset, sensor_fault, schedule_dst, schedule_hold, preheat]
  Get firmware safely to thermostats in the field: [ota_resume, ota_rollback, review_ota, release]
  Keep the firmware codebase healthy: [ci_size, lint, hal_refactor, merge_revc, docs_wiring]
activities:
  short_cycle:
    tickets: ["TH-212: Enforce a minimum off time on the compressor relay", "Heat pump clicks on and off every minute near the setpoint"]
    reports: ["The compressor rests five minutes between cycles.", "Added a lockout timer to control_step that survives setpoint and mode changes."]
  relay_boot:
    tickets: ["Hold the heat relay low during boot", "Boiler fires for a moment whenever the thermostat restarts"]
    reports: ["Relays stay open through a reset.", "The output latch is cleared before the pin direction is set, in both bootloader and app."]
  sensor_offset:
    tickets: ["Compensate the temperature sensor for self-heating", "Thermostat reads two degrees warm while the screen is lit"]
    reports: ["Readings are corrected for board heat.", "A first-order model of backlight and radio duty cuts the error to 0.2 C."]
  sensor_fault:
    tickets: ["Fail safe when the temperature sensor stops answering", "Heating ran all night with the room reading frozen"]
    reports: ["A dead sensor now turns the heat off.", "Samples expire after 60 s, the I2C bus is recovered, and E3 is shown if that fails."]
  schedule_dst:
    tickets: ["TH-230: Evaluate the schedule in local time across DST", "Heating comes on an hour late since the clocks changed"]
    reports: ["Schedules follow daylight saving.", "Replaced the cached UTC offset with a TZ rule and tested skipped and repeated hours."]
  schedule_hold:
    tickets: ["Expire a manual setpoint at the next schedule slot", "Turning the dial once cancels my weekly programme for good"]
    reports: ["Manual overrides are temporary.", "Added HOLD_UNTIL_NEXT, with its expiry on the display and a long press for permanent holds."]
  preheat:
    tickets: ["Start heating early to reach the scheduled setpoint", "I want the house already warm at seven"]
    reports: ["Added adaptive early start.", "The warm-up rate is learned over ten cycles and the lead is capped at two hours."]
  ota_resume:
    tickets: ["Resume interrupted OTA firmware downloads", "Updates never finish on thermostats with weak wifi"]
    reports: ["Downloads continue where they stopped.", "The offset is saved each 64 KB and sent as a Range header, guarded by the ETag."]
  ota_rollback:
    tickets: ["Revert OTA firmware that fails its first boot", "A bad update must not leave a home without heat"]
    reports: ["Unhealthy images roll back.", "The new slot is confirmed only after a self-test of the sensor and control task."]
  review_ota:
    tickets: ["Review PR 418, OTA firmware signing", "Second opinion on the change that makes thermostats accept only our updates"]
    reports: ["Reviewed 418 and requested changes.", "Flagged that the version header is unsigned and that the dev key is in production builds."]
  battery_probe:
    tickets: ["Investigate thermostat sleep current", "Find out why batteries last only three weeks"]
    reports: ["Traced the drain to display polling.", "Analysed the power capture: a 10 ms timer prevents light sleep. No code changed."]
  setpoint_wear:
    tickets: ["Debounce setpoint writes to flash", "Older thermostats forget their settings"]
    reports: ["Settings are saved far less often.", "NVS commits wait for ten quiet seconds and are skipped for unchanged values."]
  ci_size:
    tickets: ["Repair the firmware size job in CI", "Nobody can merge because the image no longer fits"]
    reports: ["The size check is green again.", "Dropped float printf and unused glyphs to free 41 KB."]
  lint:
    tickets: ["Clear cppcheck findings in control and schedule", "Static analysis must be clean before certification"]
    reports: ["cppcheck reports nothing.", "Fixed 23 narrowing and shadowing findings and recorded one deviation."]
  hal_refactor:
    tickets: ["Put relay and sensor access behind a HAL", "Let developers test heating logic without a board"]
    reports: ["Control logic builds on the host.", "Introduced hal_ops with a fake implementation, leaving behaviour unchanged."]
  merge_revc:
    tickets: ["Merge the rev C board branch into main", "The factory wants one firmware for old and new thermostats"]
    reports: ["Rev C is merged.", "Resolved pin map and Kconfig conflicts and built both boards."]
  docs_wiring:
    tickets: ["Document relay terminals and equipment modes", "Installers cannot tell which wire goes where"]
    reports: ["Wrote the wiring guide.", "docs/wiring.md has a terminal table for each equipment type."]
  release:
    tickets: ["TH-260: Release firmware 2.8.0", "Get the winter fixes out to beta homes"]
    reports: ["2.8.0 is tagged.", "Bumped the version, wrote the changelog and prepared the beta manifest."]
conversations:
  - |
    request[short_cycle]: from the bench rig\n14:02:11 Y1 ON t=23.6\n14:02:49 Y1 OFF t=23.4\n14:03:20 Y1 ON t=23.6\nthis will kill somebody's unit
    call: Grep {"pattern": "RELAY_Y1", "path": "main/control"}
    call: Edit {"file_path": "main/control/control.c", "new_string": "if (now - s->y1_off_at < MIN_OFF_MS) return;"}
    delivers: Only the deadband stood between cycles, so noise could toggle `Y1` at will.\n\n- `control_step()` now refuses to energise it for 300 s after it drops\n- the timer survives a dial turn or a schedule transition\n- the display shows WAIT meanwhile\n\nThe sensor filter and the `W1` boiler path are untouched. An OTA reboot counts as a fresh stop, so it also waits the full five minutes.
    follows: commit and open a draft PR
    call: Bash {"command": "git commit -am 'control: Y1 lockout' && git push -u origin HEAD && gh pr create --draft --fill"}
    delivers: Draft #421 is open.
  - |
    request[relay_boot]: scope shows a 40ms pulse on W1 right after reset. us or hardware?
    call: Read {"file_path": "main/board/board_init.c"}
    delivers: It is us. The order in `board_init()` is wrong:\n\n- `gpio_config()` makes the pin an output while its latch is still high\n- `relay_all_off()` runs only after NVS has loaded the setpoint and schedule\n\nThat gap is your 40 ms. It would happen on every OTA restart and watchdog reset too. The rev C branch has an external pull-down, but a driven pin would overpower it.
    follows: swap them then, bootloader too
    call: Edit {"file_path": "main/board/board_init.c"}
    call: Edit {"file_path": "bootloader_components/hooks.c"}
    delivers: Both clear the latch first. Please scope it again.
  - |
    request[sensor_offset]: chamber csv is in data/. we're +1.9 vs the reference probe w/ backlight at full, fit something
    call: Bash {"command": "python tools/fit_thermal.py data/chamber.csv"}
    call: Write {"file_path": "main/sensor/thermal_comp.c"}
    delivers: A first-order lag fits well, leaving 0.2 C at worst.\n\n- backlight: 1.6 C at full duty, time constant 410 s\n- radio: 0.3 C, mostly during OTA downloads\n- relay coils: too small to measure\n\nThe correction is applied in `sensor_publish()`, so the control loop, display and telemetry all get the same number. It uses Q8 fixed point, because the image is close to its size limit.
    follows: does the installer trim still apply
    delivers: Yes, it is added afterwards.
  - |
    request[sensor_fault]: E (8812331) i2c: transaction timeout\nE (8812332) sht4x: read failed ESP_ERR_TIMEOUT\n\nrepeats for 6 hrs, customer woke up to 29C
    call: Read {"file_path": "main/sensor/sht4x.c"}
    call: Edit {"file_path": "main/control/control.c", "new_string": "if (sample_age_ms > 60000) enter_failsafe();"}
    delivers: The loop kept using the last good sample, which was below the setpoint.\n\n- samples now carry a timestamp and expire after 60 s\n- three failures trigger nine clock pulses to free the bus\n- if that fails, all relays open and the screen shows E3\n\nThe schedule keeps advancing in the background and any hold is preserved, so normal control resumes as soon as a valid reading arrives.
    request[docs_wiring]: separate thing, support wants a page on O/B vs W2 etc
    call: Write {"file_path": "docs/wiring.md"}
    delivers: Added a terminal table for boilers, furnaces and heat pumps.
  - |
    request[schedule_dst]: why did every EU unit run its 06:30 slot at 07:30 on sunday
    call: Grep {"pattern": "utc_offset", "path": "main"}
    call: Edit {"file_path": "main/schedule/clock.c", "new_string": "localtime_r(&now, &local);"}
    delivers: `utc_offset` is fetched once at pairing and never refreshed. I changed that:\n\n- the POSIX TZ string is stored in NVS beside the setpoints\n- `schedule_current_slot()` uses `localtime_r`\n- a slot in the skipped hour fires at 03:00, and one in the repeated hour fires once\n\nRelay timers and sensor sampling use the monotonic clock and were never affected. Units will need an OTA update to get this.
    follows: add a sydney case
    call: Edit {"file_path": "test/test_clock.c"}
    delivers: Added both Sydney transitions.
  - |
    request[schedule_hold]: Implement the following plan:\n\n# Temporary override\n\n## Context\nAny encoder turn sets manual=true and nothing clears it.\n\n## Steps\n1. Replace the bool with an enum\n2. Clear at the next transition\n3. Long press keeps it\n\n## Out of scope\nVacation mode, early start
    call: Edit {"file_path": "main/schedule/hold.c"}
    call: Bash {"command": "ctest --test-dir build-host -R hold"}
    delivers: All three steps are in and the tests pass.\n\n- `hold_mode_t` has `NONE`, `UNTIL_NEXT` and `PERMANENT`\n- `schedule_tick()` clears the temporary kind on a slot change\n- the home screen shows when it ends\n\nThe mode is saved in the same flash record as the setpoint, so it survives an OTA restart. Compressor protection still applies if the returning slot asks for the relay straight away.
    follows: rebase first, then push
    call: Bash {"command": "git commit -am 'Temporary holds' && git pull --rebase origin main && git push -u origin HEAD"}
    delivers: Rebased cleanly and pushed.
  - |
    request[preheat]: product wants 21 AT 7:00, not starting to climb at 7:00. can we learn how fast the room warms
    call: Read {"file_path": "main/schedule/schedule.c"}
    call: Write {"file_path": "main/control/early_start.c"}
    delivers: Yes, and I have added it.\n\n- `warmup_rate` averages degrees per hour over the last ten heat cycles\n- the next slot's setpoint is brought forward by the predicted time, two hours at most\n- a manual hold disables it\n\nCycles with a sensor fault are discarded. It looks up the next slot through the existing local-time helper, and writes the rate to flash only once a day.
    follows: and on day one?
    delivers: It assumes 2 C an hour until it has three cycles.
  - |
    request[ota_resume]: unit in the basement gets to 70%, drops, starts from 0. forever
    call: Read {"file_path": "main/ota/download.c"}
    call: Edit {"file_path": "main/ota/download.c", "new_string": "set_range_header(client, saved_offset);"}
    delivers: Each retry erased the whole slot. It now picks up where it stopped.\n\n- offset and ETag are checkpointed every 64 KB\n- the next attempt sends `Range` and `If-Range`\n- a changed image starts again from zero\n\nThe final hash still covers the whole partition, so the signing work in #418 is unaffected. The control task has higher priority and keeps servicing the relays during erases.
    follows: why is this slow? 9s before the first byte
    call: Grep {"pattern": "sha256_update", "path": "main/ota"}
    delivers: It rehashes the saved part in 256-byte reads before reconnecting.
  - |
    request[ota_rollback]: main/app_main.c:44 marks the image valid before anything has even started. that defeats the point of two slots
    call: Edit {"file_path": "main/app_main.c"}
    call: Write {"file_path": "main/ota/selftest.c"}
    delivers: The image now stays pending until `selftest_run()` passes. It needs:\n\n- three valid sensor samples\n- a minute of heartbeats from the control task\n- a readable schedule in NVS\n\nA failure or watchdog reset boots the previous slot. I left wifi out, since a router outage should not undo an update. The test never toggles a relay, and the downloader is unchanged.
    social: good call on wifi
    pleasantry: Thanks.
  - |
    request[review_ota]: look over 418 for me, dont push anything
    call: Bash {"command": "gh pr diff 418"}
    call: Read {"file_path": "main/ota/verify.c"}
    delivers: I would request changes on the signing PR.\n\n- **Blocking:** the version header is outside the signed region, so the downgrade check trusts unsigned data\n- **Blocking:** `sdkconfig.prod` still includes the development public key\n- **Minor:** `verify_image()` logs success twice\n\nIt runs before the slot switch, so rollback behaves as before. It also adds 11 KB, which leaves very little room under the CI size check.
    follows: post that
    call: Bash {"command": "gh pr review 418 --request-changes -F /tmp/review.md"}
    delivers: Posted.
  - |
    request[battery_probe]: 4.1mA average idle, budget is 150uA. capture in traces/. just tell me where its going
    call: Bash {"command": "python tools/wakeups.py traces/idle.csv"}
    call: Grep {"pattern": "esp_timer_start_periodic", "path": "main"}
    delivers: The chip hardly ever enters light sleep.\n\n- `ui_poll` fires every 10 ms with the screen off: 3.7 mA\n- wifi beacons: 0.3 mA\n- sensor sampling: about 20 uA\n\nThe latching relays draw nothing at rest, and the schedule tick and daily OTA check are negligible. An encoder interrupt would remove the first item, though the radio alone still exceeds the budget. I changed nothing.
    follows: put it on the issue
    call: Bash {"command": "gh issue comment 377 -F /tmp/power.md"}
    delivers: Added to #377.
  - |
    request[setpoint_wear]: > nvs_commit on every encoder detent?? that's 20 writes per spin\n\nreviewer has a point, and the RMA units all have dead sectors
    call: Edit {"file_path": "main/store/settings.c", "new_string": "xTimerReset(save_timer, 0);"}
    delivers: One spin now makes one write.\n\n- `settings_set_target()` updates RAM and restarts a ten-second timer\n- unchanged values are never committed\n- `settings_flush()` runs before an OTA restart or on low battery\n\nThe control loop reads the RAM copy, so relays respond as quickly as before. Schedule edits from the app already arrive as one blob, and I left those and the sensor trim alone.
    request[lint]: also make cppcheck is yelling, shut it up properly
    call: Bash {"command": "make cppcheck"}
    call: Edit {"file_path": "main/schedule/slots.c"}
    delivers: Fixed four narrowing conversions without suppressions.
  - |
    request[ci_size]: Error: app partition is too small for binary thermostat.bin size 0x1e3a40\n(overflow 0x3a40)\n\nevery PR is red
    call: Bash {"command": "idf.py size-components"}
    call: Edit {"file_path": "sdkconfig.defaults", "new_string": "CONFIG_NEWLIB_NANO_FORMAT=y"}
    delivers: The image fits again with 26 KB spare.\n\n- nano formatting saves 29 KB, and the one `%f` was in a sensor debug line\n- the large setpoint font now holds only digits, saving 12 KB\n\nI did not enlarge the partition, because the table cannot be changed over OTA and both slots must match. The growth came from the timezone data added for schedules last week.
    follows: push it
    call: Bash {"command": "git commit -am 'Trim image' && git push"}
    delivers: Pushed.
  - |
    request[lint]: control.c:118: style: Local variable 'target' shadows outer variable [shadowVariable]\n...and 22 more. lab gets the source friday
    call: Edit {"file_path": "main/control/control.c"}
    call: Bash {"command": "make cppcheck"}
    delivers: The report is clean.\n\n- 14 implicit narrowings in setpoint arithmetic now go through `clamp_i16()`\n- 9 shadowed names in the relay and schedule code are renamed\n- the existing register cast is recorded in `docs/deviations.md`\n\nNone of this should alter behaviour, including the compressor timer and hold expiry. The vendored sensor driver and the OTA library remain excluded from analysis, as they were before this change.
  - |
    request[hal_refactor]: # Goal\ncontrol.c compiles on a laptop\n\n## Approach\n- no driver/gpio.h or i2c includes above board/\n- struct of function pointers\n- fake for tests\n\n## Constraint\nZero behaviour change
    call: Grep {"pattern": "gpio_set_level|i2c_master", "path": "main"}
    call: Write {"file_path": "main/hal/hal.h"}
    call: Write {"file_path": "test/fake_hal.c"}
    delivers: The control module no longer includes any vendor header.\n\n- `hal_ops` has `relay_set`, `sensor_read` and `now_ms`\n- `hal_esp.c` holds the moved calls\n- `fake_hal.c` records transitions and lets tests advance time\n\nOTA and the settings store still call the SDK directly. The schedule needed only the clock. Expect a small conflict with the rev C branch, which edits the same pin table in `board_pins.h`.
    follows: hal_ops -> board_ops? nah leave it. commit
    call: Bash {"command": "git add -A && git commit -m 'Extract HAL'"}
    delivers: Committed.
  - |
    request[merge_revc]: hw/rev-c is 60 commits behind, bring it home
    call: Bash {"command": "git checkout main && git merge hw/rev-c"}
    call: Edit {"file_path": "main/board/board_pins.h"}
    call: Bash {"command": "make all-boards && git commit -a --no-edit"}
    delivers: Merged, and both boards build. There were three conflicts:\n\n- `board_pins.h`: kept both relay maps, chosen by the strap pin\n- `Kconfig`: kept main's OTA options and added the new sensor address\n- `board_init.c`: kept main's latch ordering\n\nThe schedule and setpoint code merged without trouble. The self-heating constants were measured on rev B, so the new enclosure may need its own chamber run.
    request[release]: ok and stamp 2.8.0 for beta while youre there
    call: Bash {"command": "tools/bump.sh 2.8.0 && git tag v2.8.0"}
    delivers: Bumped and tagged locally.
  - |
    request[docs_wiring]: third call this week from a fitter who put the reversing valve on W1. do we explain this anywhere
    call: Grep {"pattern": "O/B", "path": "docs"}
    call: Write {"file_path": "docs/wiring.md"}
    delivers: We did not, so I wrote `docs/wiring.md`. It covers:\n\n- which relay drives each terminal in each equipment mode\n- how to choose between O and B\n- running on batteries when there is no C wire\n\nA troubleshooting section explains that WAIT is the compressor delay and E3 is a sensor fault. Schedule setup and firmware updates are only linked, since the owner's guide already has them.
    follows: shorter, theyre reading it on a phone
    call: Edit {"file_path": "docs/wiring.md"}
    delivers: Cut to three narrow tables.
  - |
    request[release]: soak passed. do the usual for 2.8, beta ring only
    call: Bash {"command": "git log --oneline v2.7.3..HEAD"}
    call: Edit {"file_path": "CHANGELOG.md"}
    call: Bash {"command": "tools/bump.sh 2.8.0 && git tag v2.8.0 && git push --tags"}
    delivers: `v2.8.0` is tagged and the beta manifest points at it. The changelog lists:\n\n- compressor lockout and the relay pulse at boot\n- schedules following daylight saving\n- safe shutdown on sensor failure\n- resumable OTA downloads\n\nImage signing is left out because #418 is still in review. The stable ring remains on 2.7.3, and the workflow needs your approval before it uploads either board's binary.
  - |
    request[short_cycle]: flip cool->off->cool fast and the outdoor unit restarts instantly. shouldnt be possible
    call: Read {"file_path": "main/control/mode.c"}
    call: Edit {"file_path": "main/control/mode.c"}
    delivers: `mode_enter()` zeroed the whole control state, including the time the compressor last stopped.\n\n- `y1_off_at` now lives in a separate `protect_t`\n- mode changes, setpoint changes and schedule slots cannot reset it\n- the fan relay is still free to start at once\n\nThe sensor failsafe used the same reset helper, so recovering from E3 had the same hole and is covered by this change as well.
  - |
    request[ota_rollback]: Guru Meditation Error: Core 0 panic'ed (LoadProhibited)\nrst:0xc (SW_CPU_RESET)\n\ni flashed a deliberately broken build over the air and it just loops. expected it to go back
    call: Grep {"pattern": "ROLLBACK", "path": "sdkconfig.prod"}
    call: Edit {"file_path": "sdkconfig.prod", "new_string": "CONFIG_BOOTLOADER_APP_ROLLBACK_ENABLE=y"}
    delivers: The option was set only in the development config.\n\n- production now has it too\n- a static assert in `selftest.c` stops it from drifting again\n\nThis lives in the bootloader, so units already shipped cannot receive it by OTA and would need a boot counter in the app. The saved schedule and setpoint are outside both slots and survive a revert, and relays stay open throughout.
    follows: ugh. do the counter too
    call: Edit {"file_path": "main/ota/selftest.c"}
    delivers: Three failed starts now select the previous slot.
  - |
    request[schedule_hold]: test_override_clears_at_midnight FAILED: Expected 1700 Was 2200
    call: Read {"file_path": "test/test_hold.c"}
    call: Edit {"file_path": "main/schedule/hold.c"}
    delivers: A dial change after the day's last slot never expired.\n\n- `next_transition()` searched only the current weekday\n- it now wraps through the week, including Sunday to Monday\n- an empty schedule makes the hold permanent\n\nThis looks like the daylight saving bug but is separate, as the clock was right throughout. Early start uses the same helper and will now see tomorrow's first setpoint too.
    request[ci_size]: unrelated but the size gate on main went red again, look?
    call: Bash {"command": "gh run view --log-failed"}
    call: Edit {"file_path": "sdkconfig.defaults"}
    delivers: Someone left verbose logging on. I restored the warning level.
  - |
    social: morning
    pleasantry: Good morning.
    request[sensor_offset]: reading creeps up whenever someone plays with the menus, then sinks again. rev c only
    call: Read {"file_path": "main/sensor/thermal_comp.c"}
    call: Edit {"file_path": "main/sensor/thermal_comp.c", "new_string": "[BOARD_REV_C] = { .backlight_q8 = 589 },"}
    delivers: Rev C has the sensor nearer the backlight driver but was using rev B's constants.\n\n- coefficients are now a table indexed by `board_rev()`\n- rev C uses 2.3 C at full duty, from the latest chamber run\n\nThe false rise was enough to drop the heat relay just below the setpoint, and would have skewed the learned warm-up rate. The I2C timeout handling is not involved.
