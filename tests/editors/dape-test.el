;;; dape-test.el --- Drives dape with the lines of docs/debugging.md, which MANUAL names  -*- lexical-binding: t; -*-

(require 'ert)
(require 'dape)
(require 'slanglens)

(with-temp-buffer
  (insert-file-contents (getenv "MANUAL"))
  (search-forward "```elisp")
  (eval (read (current-buffer)) t))

(defun test-stops-in (name line)
  "Wait for a stop in the frame NAME at LINE, and return the connection."
  (with-timeout (60 (ert-fail (format "never stopped at %s, line %d" name line)))
    (while (not (when-let* ((connection (dape--live-connection 'stopped t))
                            (frame (dape--current-stack-frame connection)))
                  (and (equal (plist-get frame :name) name) (equal (plist-get frame :line) line))))
      (accept-process-output nil 0.05)))
  (dape--live-connection 'stopped))

(ert-deftest both-sweeps ()
  (find-file "falloff.slang")
  (forward-line 4)
  (dape-breakpoint-toggle)
  (dape (apply #'dape--config-eval (dape--config-from-string "slanglens :expression \"falloff(2)\" :grad t")))
  (dape-continue (test-stops-in "falloff (forward sweep)" 4))
  (dape-continue (test-stops-in "falloff (forward sweep)" 5))
  (dape-next (test-stops-in "falloff (backward sweep)" 5))
  (dape-evaluate-expression (test-stops-in "falloff (backward sweep)" 4) "squared.grad")
  (with-timeout (60 (ert-fail "never saw the gradient"))
    (while (not (string-search "-0.0625" (with-current-buffer "*dape-repl*" (buffer-string))))
      (accept-process-output nil 0.05))))
