;;; values-test.el --- Inline values in Emacs 29 and later  -*- lexical-binding: t; -*-

(require 'ert)
(require 'slanglens)

(setq jsonrpc-default-request-timeout 60
      eglot-connect-timeout 60)

(defconst subject (expand-file-name "decay.slang" (file-name-directory load-file-name)))

(defun draws (text)
  (seq-some (lambda (overlay) (string-search text (or (overlay-get overlay 'after-string) "")))
            (overlays-in (point-min) (point-max))))

(defun await (text)
  (with-timeout (60 (ert-fail (concat "never saw " text)))
    (while (not (draws text)) (accept-process-output nil 0.02))))

(ert-deftest values-follow-edits-and-choices ()
  (copy-file subject "decay.slang")
  (find-file "decay.slang")
  (let ((eglot-sync-connect t))
    (apply #'eglot (eglot--guess-contact)))
  (await "rate = 0.5 ∇ 6")
  (search-forward "step < ")
  (delete-char 1)
  (insert "2")
  (should-not (draws "rate = "))
  (should-not (draws "returns "))
  (eglot--signal-textDocument/didChange)
  ;; It is above the edit, where Eglot does not ask by itself.
  (await "rate = 0.5 ∇ 8")
  (slanglens-trip 2)
  (await "amount = 2 ∇ 1")
  (eglot-execute (eglot-current-server)
                 (seq-find (lambda (action) (equal (plist-get action :title) "Show the values of all trips"))
                           (eglot-code-actions (point) (point))))
  (await "amount = 2 .. 4")
  (eglot-shutdown (eglot-current-server) nil 60))
