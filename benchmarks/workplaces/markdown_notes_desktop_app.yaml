broad:
  Never lose anyone's notes: [save_quit, external_edit, sync_conflict, review_trash]
  Improve writing and finding notes: [link_rename, link_complete, search_cjk, search_tags, preview_scroll, paste_image, export_pdf, typing_probe]
  Keep the app building and shipping: [ci_mac, lint, store_refactor, merge_electron, release]
activities:
  save_quit:
    tickets: ["NOTE-118: Flush unsaved editor changes on quit", "The last sentence of my note is gone when I reopen the app"]
    reports: ["Pending edits are saved on exit.", "Closing waits for the autosave queue and writes through a temporary file."]
  external_edit:
    tickets: ["Reload the open note when its file changes in the vault", "Changes I make in another editor do not show up"]
    reports: ["Outside edits appear at once.", "The watcher updates clean buffers and prompts for dirty ones."]
  sync_conflict:
    tickets: ["Merge conflicting note edits during vault sync", "My laptop wiped out what I wrote on my desktop"]
    reports: ["Sync keeps both sides.", "Added a three-way merge, with a conflict copy when edits overlap."]
  link_rename:
    tickets: ["Rewrite wiki links when a note is renamed", "Changing a title breaks everything that points to it"]
    reports: ["Links follow renames.", "Backlinks are rewritten with aliases and headings preserved."]
  link_complete:
    tickets: ["NOTE-140: Autocomplete wiki links in the editor", "I must remember a note's exact name to link to it"]
    reports: ["Typing two brackets suggests notes.", "A completion source ranks titles and aliases by match and recency."]
  search_cjk:
    tickets: ["Tokenise CJK text in the note search index", "Search cannot find words in my Japanese notes"]
    reports: ["CJK search works.", "Text is indexed as bigrams and old indexes rebuild on launch."]
  search_tags:
    tickets: ["Add tag and folder filters to note search", "Let me look only through my work notes"]
    reports: ["Search accepts tag: and path:.", "The query parser supports nested tags, quoting and negation."]
  preview_scroll:
    tickets: ["Keep editor and preview scroll positions aligned", "The right pane shows a different part of my note"]
    reports: ["The panes scroll together.", "Source line anchors replace the percentage mapping."]
  paste_image:
    tickets: ["Save images pasted into the editor to the vault", "I cannot drop a screenshot into a note"]
    reports: ["Images can be pasted.", "They are stored under attachments and inserted as relative links."]
  export_pdf:
    tickets: ["Export a note's preview as PDF", "I need to send a note to someone without the app"]
    reports: ["Added PDF export.", "A hidden window prints the rendered note once images have loaded."]
  review_trash:
    tickets: ["Review PR 274, vault trash for deleted notes", "Check the undelete feature before users get it"]
    reports: ["Reviewed 274.", "Same-named notes overwrite each other in the trash, and trashed notes remain searchable."]
  typing_probe:
    tickets: ["Investigate editor latency in long notes", "Find out why typing lags in my journal"]
    reports: ["Found the cause of the lag.", "The hidden preview renders the whole note on every keystroke."]
  ci_mac:
    tickets: ["Repair macOS packaging in CI", "Testers have had no Mac nightly for a week"]
    reports: ["Mac builds are back.", "The native SQLite module is unpacked and signed before notarisation."]
  lint:
    tickets: ["Fix ESLint errors in the editor and vault packages", "The pre-commit hook rejects everybody's work"]
    reports: ["ESLint passes.", "Handled floating promises and removed explicit any types."]
  store_refactor:
    tickets: ["Move note file access into a VaultService", "Developers cannot tell which code writes notes to disk"]
    reports: ["File access goes through one service.", "Replaced scattered fs calls with typed IPC methods, without changing behaviour."]
  merge_electron:
    tickets: ["Merge the Electron upgrade branch", "Land the newer runtime that Linux users are waiting for"]
    reports: ["The upgrade is on main.", "Resolved conflicts in the preload script and lockfile."]
  docs_syntax:
    tickets: ["Document note link, tag and search syntax", "New users cannot discover what they can type"]
    reports: ["Wrote the syntax guide.", "The help vault has examples of links, tags, embeds and filters."]
  release:
    tickets: ["NOTE-175: Release 0.14", "Get the lost-text fixes to everyone"]
    reports: ["0.14.0 is tagged.", "Bumped the version and drafted the release notes."]
conversations:
  - |
    request[save_quit]: type, cmd-q immediately, reopen. words gone. 100% repro
    call: Grep {"pattern": "debounce", "path": "src/renderer/editor"}
    call: Edit {"file_path": "src/main/lifecycle.ts", "new_string": "event.preventDefault(); await flushAllWindows();"}
    delivers: Autosave waits 800 ms, and the window was destroyed before it fired.\n\n- `before-quit` now asks each editor to flush and waits for the reply\n- notes are written to a temporary file and then renamed\n- a failed write cancels the quit\n\nThe vault watcher ignores the temporary name. I do not wait for sync or the search index, since both catch up from modification times on the next launch.
    follows: closing just the window too
    call: Edit {"file_path": "src/main/window.ts"}
    delivers: That flushes as well now.
  - |
    request[external_edit]: if i :w in vim while the same file is open here, what happens
    call: Read {"file_path": "src/main/vault/watcher.ts"}
    delivers: Nothing visible, which is the problem.\n\n- `watcher.ts` updates the search index and backlinks\n- it never tells the editor, so the buffer and preview stay stale\n- your next keystroke autosaves over what vim wrote\n\nNotes pulled by sync are fine because they go through `applyRemote()`. Vim also saves by renaming, which the sidebar briefly treats as a deletion followed by a new note.
    follows: yeah thats bad, fix. keep my cursor
    call: Edit {"file_path": "src/renderer/editor/useNoteBuffer.ts"}
    delivers: Clean buffers take the change as a diff, keeping the cursor. Dirty ones ask first.
  - |
    request[sync_conflict]: Implement the following plan:\n\n# Stop last-writer-wins\n\n## Context\nTwo offline devices, newer mtime takes all.\n\n## Steps\n1. Keep the base revision\n2. diff3\n3. On overlap, write a sibling copy\n\n## Tests\nTwo fake clients
    call: Write {"file_path": "src/main/sync/merge.ts"}
    call: Bash {"command": "pnpm vitest run src/main/sync"}
    delivers: Implemented, and the two-client tests pass.\n\n- bases are kept in `.vault/base/`\n- separate edits merge silently\n- overlaps produce a `(conflict)` note and a banner\n\nPasted images cannot be merged, so both versions are kept. The editor flushes before a merge and reloads through the watcher afterwards. Conflict copies appear in search but are left out of link suggestions, so nobody links to one by accident.
    follows: commit and open a draft PR
    call: Bash {"command": "git add -A && git commit -m 'Three-way sync' && git push -u origin HEAD && gh pr create --draft --fill"}
    delivers: Opened #281.
  - |
    request[link_rename]: F2'd Ideas to Ideas 2026 and now 40 things are red
    call: Read {"file_path": "src/main/vault/rename.ts"}
    call: Edit {"file_path": "src/main/vault/rename.ts", "new_string": "for (const ref of backlinks.to(oldPath)) await rewriteTarget(ref, newPath);"}
    delivers: Renaming moved the file and did nothing else. It now updates whatever points at it.\n\n- aliases and `#heading` suffixes are preserved\n- code blocks are skipped\n- open notes are changed through the editor, so undo works\n\nThe watcher is paused during the batch, so search reindexes once and sync sees a single set of changes. Autocomplete and the preview pick up the new title from the index.
    request[lint]: separately, husky wont let me commit, some no-explicit-any thing in Sidebar
    call: Edit {"file_path": "src/renderer/Sidebar.tsx"}
    delivers: Typed the node as TreeEntry.
  - |
    request[link_complete]: want a popup after [[ , fuzzy, recent first
    call: Write {"file_path": "src/renderer/editor/wikiComplete.ts"}
    call: Edit {"file_path": "src/renderer/editor/extensions.ts"}
    delivers: The popup is in.\n\n- `wikiComplete` matches titles and aliases, breaking ties by last opened\n- duplicate titles show their folder\n- Enter inserts the target and closing brackets\n\nIt reads the title cache rather than the full-text search index, so it adds nothing noticeable while typing. The cache follows renames and notes arriving by sync. Image attachments are offered only after `![[`, and tags are not suggested.
    follows: why is this slow the first time?
    call: Edit {"file_path": "src/renderer/editor/wikiComplete.ts"}
    delivers: The cache loaded on first use. It now loads when the vault opens.
  - |
    request[search_cjk]: issue 233: 会議 gives 0 hits, but the note literally says 明日の会議について
    call: Read {"file_path": "src/main/search/tokenize.ts"}
    call: Edit {"file_path": "src/main/search/tokenize.ts"}
    delivers: We split on spaces, so that whole phrase was one token.\n\n- Han, kana and Hangul runs are now indexed as bigrams\n- queries get the same treatment\n- `INDEX_VERSION` is 5, forcing one background rebuild\n\nTag and folder filters match exactly and are unaffected. Link autocomplete has its own matcher and already handled these titles. The index is not synced, so each device rebuilds its own copy of it.
    follows: single char?
    call: Edit {"file_path": "src/main/search/query.ts"}
    delivers: One character now does a prefix match.
  - |
    request[search_tags]: `budget tag:work -path:archive` should just work in cmd-k
    call: Write {"file_path": "src/main/search/parseQuery.ts"}
    call: Bash {"command": "pnpm vitest run parseQuery"}
    delivers: It does now.\n\n- `tag:` matches inline and front matter tags, including children such as `work/q3`\n- `path:` matches a folder prefix and accepts quotes\n- a leading minus negates either\n\nThe remaining words go to the tokeniser as before, so Japanese queries combine with filters. Clicking a tag in the preview now fills in the search box. The backlinks panel and link suggestions do not use this parser.
    social: oh nice
    pleasantry: Glad it helps.
  - |
    request[preview_scroll]: SplitView.tsx:74 uses scrollTop/scrollHeight. one tall image and the two sides are pages apart
    call: Read {"file_path": "src/renderer/SplitView.tsx"}
    call: Edit {"file_path": "src/renderer/SplitView.tsx"}
    delivers: The panes now line up by source line.\n\n- rendered blocks carry `data-line`\n- `syncScroll()` interpolates between the two nearest anchors\n- offsets are measured again when an image loads\n\nPasted screenshots and embedded notes no longer throw it off. PDF export uses the same renderer and simply ignores the attribute. Jumping to a search hit or a heading link moves the editor first, and the preview follows.
    follows: jitters at the bottom
    call: Edit {"file_path": "src/renderer/SplitView.tsx"}
    delivers: The panes were driving each other. Only the hovered one leads now.
  - |
    request[paste_image]: ctrl-v with a screengrab on the clipboard does nothing at all
    call: Write {"file_path": "src/renderer/editor/pasteImage.ts"}
    call: Edit {"file_path": "src/main/ipc.ts"}
    delivers: The editor handled only text. Pasting or dropping a picture now works.\n\n- the bytes go to `attachments/`, named by content hash\n- a relative markdown link is inserted at the cursor\n- the preview loads it through `vault://`\n\nSync treats it like any other file, and the search indexer skips it. Renaming the note leaves the link valid. Undo removes the text but keeps the file in the vault.
    request[docs_syntax]: unrelated: help vault has nothing on [[a|b]] aliases, add a para
    call: Edit {"file_path": "help/Syntax.md"}
    delivers: Added, with two examples.
  - |
    request[export_pdf]: ## Goal\nFile > Export, something printable\n\n## Approach\nOffscreen BrowserWindow + printToPDF\n\n## Details\n- always light theme\n- A4 or Letter by locale
    call: Write {"file_path": "src/main/export/pdf.ts"}
    call: Edit {"file_path": "src/main/menu.ts"}
    delivers: The menu item is in and follows the plan.\n\n- `exportPdf()` renders with the preview pipeline and `print.css`\n- it waits for fonts and pasted images\n- wiki links become plain text, while web links stay clickable\n\nIt takes the current editor buffer, so unsaved changes are included. Front matter and tags are hidden. The dialog defaults to a folder outside the vault, to keep the file away from sync.
    follows: rebase first then PR
    call: Bash {"command": "git add -A && git commit -m 'PDF export' && git pull --rebase origin main && git push -u origin HEAD && gh pr create --fill"}
    delivers: Opened #284.
  - |
    request[review_trash]: 274 is from a first time contributor, is it safe
    call: Bash {"command": "gh pr diff 274"}
    delivers: The trash feature is close, but it can lose data.\n\n- `moveToTrash` keeps only the basename, so two notes called `todo.md` overwrite each other\n- `.trash/` is not excluded from search or link autocomplete\n- a pending autosave recreates the deleted note\n\nRestoring works, and backlinks resolve again afterwards. Sync sees the move as a rename, which seems right. Attachments stay in place, so restored notes keep their images.
    follows: write that up kindly on the PR
    call: Bash {"command": "gh pr review 274 --comment -F /tmp/274.md"}
    delivers: Posted, with a suggestion for each.
  - |
    request[typing_probe]: 9k line file, each key takes ~200ms. trace in perf/. want a diagnosis before anyone touches it
    call: Bash {"command": "node scripts/summarize-trace.mjs perf/keys.json"}
    call: Read {"file_path": "src/renderer/preview/Preview.tsx"}
    delivers: The preview accounts for most of it, even when it is hidden.\n\n- 150 ms: `renderMarkdown` on the whole note\n- 35 ms: resolving every wiki link\n- 9 ms: measuring scroll anchors\n\nThe editor itself takes 3 ms. Autosave, search indexing and sync are debounced and do not appear in the trace. Skipping the render while hidden would be a small change, but split view would need block-level caching.
    follows: file it
    call: Bash {"command": "gh issue create -t 'Preview renders on each key' -F /tmp/lag.md"}
    delivers: Filed as #286.
  - |
    request[ci_mac]: notarytool: status Invalid\n"path": "better_sqlite3.node", "message": "The binary is not signed."\n\nsixth night running
    call: Bash {"command": "gh run view --log-failed"}
    call: Edit {"file_path": "electron-builder.yml", "new_string": "asarUnpack: ['**/*.node']"}
    delivers: The search index's native module was being copied in after signing.\n\n- it is now listed in `asarUnpack`, so the builder signs it\n- the old copy hook is removed\n\nThe vault watcher's `fsevents` binary is covered by the same pattern. Windows and Linux jobs are unchanged. The Electron upgrade branch will need this too, as will the next release. I cannot notarise locally, so CI has to confirm it.
    follows: push and kick it
    call: Bash {"command": "git commit -am 'Sign native modules' && git push && gh workflow run nightly.yml"}
    delivers: The nightly has started.
  - |
    request[lint]: ✖ 58 problems (58 errors, 0 warnings)\nmostly @typescript-eslint/no-floating-promises
    call: Edit {"file_path": "src/main/vault/watcher.ts"}
    call: Edit {"file_path": "src/renderer/editor/commands.ts"}
    call: Bash {"command": "pnpm lint"}
    delivers: Down to zero.\n\n- 41 floating promises are now awaited or sent to `reportError`\n- 12 `any` types in IPC payloads have real types\n- 5 unused imports are gone\n\nMost were in the watcher, the sync queue and the editor commands for rename and paste. A failed search index update will now be logged rather than swallowed. I disabled no rules and left the preview's vendored plugin alone.
  - |
    request[store_refactor]: fs.writeFile shows up in 11 places, 4 in the renderer. one door please, same behaviour
    call: Grep {"pattern": "writeFile|readFile", "path": "src"}
    call: Write {"file_path": "src/main/vault/VaultService.ts"}
    call: Bash {"command": "pnpm typecheck && pnpm vitest run"}
    delivers: Everything now goes through `VaultService`, and the tests pass.\n\n- it exposes `read`, `write`, `move` and `remove`\n- the renderer calls it through `window.vault`\n- autosave, link rewriting, image paste and sync are all converted\n\nThe search index keeps its own database handle, and PDF export still writes directly because its target is outside the vault. The open trash PR will need a small rebase on top of this.
    follows: split in two commits, service then callers
    call: Bash {"command": "git add src/main/vault && git commit -m 'Add VaultService' && git commit -am 'Use VaultService'"}
    delivers: Done.
  - |
    request[merge_electron]: chore/electron-bump is green, fold it into main. expect preload pain
    call: Bash {"command": "git checkout main && git merge chore/electron-bump"}
    call: Edit {"file_path": "src/preload/index.ts"}
    call: Bash {"command": "pnpm install && pnpm vitest run && git commit -a --no-edit"}
    delivers: Merged, with tests passing.\n\n- `preload/index.ts`: kept main's `window.vault` bridge and the branch's `getPathForFile`\n- `pnpm-lock.yaml`: regenerated\n\nDropping images used the removed `File.path`, so it now goes through that helper. The search module was rebuilt for the new ABI. Flush on quit, PDF export and the preview's custom protocol merged without conflict, and the Mac signing config is the one from main.
    request[search_tags]: one more, tag:Work finds nothing but tag:work does
    call: Edit {"file_path": "src/main/search/parseQuery.ts"}
    delivers: Tag filters now ignore case.
  - |
    request[docs_syntax]: forum is 50% "how do i link to a heading". we need a cheat sheet
    call: Grep {"pattern": "wikilink|hashtag", "path": "src/shared/markdown"}
    call: Write {"file_path": "help/Syntax.md"}
    delivers: I wrote `help/Syntax.md`, which opens as an ordinary note.\n\n- links, aliases, headings and embeds\n- inline and front matter tags\n- search filters, with quoting and negation\n\nEach example shows its source beside the preview. Short tips mention the autocomplete popup, pasting images and that links follow a rename. I left out sync conflicts and PDF export, which belong in the existing guide to managing a vault.
    follows: less chatty
    call: Edit {"file_path": "help/Syntax.md"}
    delivers: It is mostly tables now.
  - |
    request[release]: lets ship. minor bump, draft only, ill press the button
    call: Edit {"file_path": "CHANGELOG.md"}
    call: Bash {"command": "git commit -am 'Changelog' && pnpm version minor && git push --follow-tags && gh release create v0.14.0 --draft -F /tmp/notes.md"}
    delivers: The 0.14.0 draft is ready.\n\n- **Fixed:** text lost on quit, sync overwriting notes and Japanese search\n- **New:** link autocomplete, image paste, tag filters and PDF export\n\nThe notes warn that the search index rebuilds on first launch and list typing lag in long notes as a known issue. Trash is not included. Installers will attach once the Mac job finishes, and auto-update sees nothing until you publish.
  - |
    request[save_quit]: Error: Object has been destroyed\n    at flushAllWindows (lifecycle.ts:28)\n\nexit with two windows open, second one loses its edits
    call: Read {"file_path": "src/main/lifecycle.ts"}
    call: Edit {"file_path": "src/main/lifecycle.ts"}
    delivers: The first window closed during the loop, and the exception skipped the rest.\n\n- all windows now flush before any is closed\n- destroyed ones are filtered out\n\nThe hidden PDF export window was in that list as well and is now excluded. Restarting for an update takes the same path. Sync and the vault watcher shut down afterwards, so the final write is not mistaken for an outside edit.
  - |
    request[link_rename]: > this also rewrites [[Plan B]] when you retitle Plan\n\nfrom review. oops
    call: Edit {"file_path": "src/main/vault/rewriteTarget.ts"}
    call: Bash {"command": "pnpm vitest run rename"}
    delivers: I had matched on a prefix. It now compares resolved targets.\n\n- only links that resolve to the moved file are changed\n- a note with the same title in another folder is left alone\n\nThe tests pass, with both cases added. It uses the resolver that the preview and autocomplete share, so all three agree. Tags and image paths containing the old title are never touched by this.
    request[ci_mac]: and the dmg job fell over again, hdiutil resource busy
    call: Edit {"file_path": ".github/workflows/nightly.yml"}
    delivers: The two architectures shared a volume name. They now build in turn.
  - |
    request[sync_conflict]: ticked a box on the train, added a line at home, got a (conflict) copy. those shouldnt clash
    call: Read {"file_path": "src/main/sync/merge.ts"}
    call: Edit {"file_path": "src/main/sync/merge.ts", "new_string": "const lines = (s: string) => s.split(EOL_RE);"}
    delivers: One machine saved with CRLF, so every line looked changed.\n\n- `merge3()` now ignores line endings when comparing\n- the result keeps the local style\n\nTicking a box in the preview goes through the normal editor save, so that was not the cause. The existing copy is still in your vault and will show in search until you delete it. Links continue to point to the original note.
    follows: push
    call: Bash {"command": "git commit -am 'Ignore EOL in merge' && git push"}
    delivers: Pushed.
  - |
    request[external_edit]: git checkout in my notes dir and the open tab still shows the old branch. linux only
    call: Read {"file_path": "src/main/vault/watcher.ts"}
    call: Edit {"file_path": "src/main/vault/watcher.ts", "new_string": "atomic: 200,"}
    delivers: Git unlinks and recreates the file, and the tab listened only for `change`.\n\n- an unlink followed by an add within 200 ms now counts as a change\n- our own saves are recognised by content hash\n\nThe sidebar, search index and backlinks already handled both events, which is why only the editor and preview were stale. It is not treated as a rename, so no links are rewritten.
