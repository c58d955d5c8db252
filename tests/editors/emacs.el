;;; emacs.el --- Drives Emacs and Eglot against slanglens  -*- lexical-binding: t; -*-

(require 'ert)
(require 'slanglens)

;; On a busy machine the usual limits are too short.
(setq jsonrpc-default-request-timeout 60
      eglot-connect-timeout 60)

(defmacro eventually (condition)
  "Wait for CONDITION, and fail if it never holds."
  `(let ((deadline (+ (float-time) 60)))
     (while (and (not ,condition) (< (float-time) deadline))
       (accept-process-output nil 0.02))
     (should ,condition)))

(defun go-to (text)
  (goto-char (point-min))
  (search-forward text)
  (goto-char (match-beginning 0)))

(defun replace-text (old new)
  (go-to old)
  (delete-char (length old))
  (insert new))

(defun buffer-has (buffer text)
  (with-current-buffer buffer (string-search text (buffer-string))))

(defmacro with-lobe (&rest body)
  "Run BODY in lobe.slang, with the server connected."
  `(let ((eglot-sync-connect t)
         (source (find-file "lobe.slang")))
     (should (eq major-mode 'slanglens-mode))
     (apply #'eglot (eglot--guess-contact))
     (let ((server (eglot-current-server)))
       (unwind-protect (progn ,@body)
         (eglot-shutdown server nil 60)
         (with-current-buffer source (set-buffer-modified-p nil))
         (kill-buffer source)))))

(ert-deftest reports-an-error-after-an-edit ()
  (with-lobe
   (replace-text "alpha * alpha" "alpha * alpah")
   (eglot--signal-textDocument/didChange)
   (flymake-start)
   (eventually (seq-some (lambda (found) (string-search "alpah" (flymake-diagnostic-text found)))
                         (flymake-diagnostics (line-beginning-position) (line-end-position))))))

(ert-deftest hover-shows-the-derivative ()
  (with-lobe
   (go-to "ggx(float")
   (let ((shown ""))
     (eglot-hover-eldoc-function (lambda (text &rest _) (setq shown text)))
     (eventually (string-search "inout DifferentialPair<float> roughness" shown)))))

(ert-deftest jumps-to-the-primal ()
  (with-lobe
   (go-to "softplus)]")
   (xref-find-definitions "softplus")
   (should (equal (buffer-name) "shaping.slang"))
   (should (looking-at "softplus(float x)"))))

(ert-deftest view-follows-edits ()
  (with-lobe
   (go-to "float a2")
   (let ((view (slanglens-view "ir-fwd")))
     (eventually (buffer-has view "3.14159"))
     (goto-char (point-min))
     (insert (make-string 10 ?\n))
     (replace-text "3.14159" "2.71875")
     (eventually (buffer-has view "2.71875"))

     (run-hooks 'post-command-hook)
     (with-current-buffer view
       (go-to "2.71875")
       (should (eq (get-char-property (point) 'face) 'slanglens-linked-line)))

     (let ((shaping (with-temp-buffer (insert-file-contents "shaping.slang") (buffer-string)))
           (notice (lambda () (or (buffer-local-value 'header-line-format view) ""))))
       (write-region "[Differentiable] float softplus(float x) { return nothing; }" nil "shaping.slang")
       (eventually (string-search "shaping.slang:1" (funcall notice)))
       (write-region shaping nil "shaping.slang")
       (eventually (string-empty-p (funcall notice))))

     (replace-text "alpha * alpha" "alpha * alpah")
     (eventually (buffer-local-value 'header-line-format view))
     (should (buffer-has view "2.71875")))))
