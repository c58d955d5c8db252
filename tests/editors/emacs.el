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
       ;; A write to a server that has just died is an error, which Emacs outside a test only prints.
       (ignore-errors (accept-process-output nil 0.02)))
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
   (should (looking-at "softplus(float x)"))
   ;; Left open, it would hide what a later test writes to the file.
   (kill-buffer)))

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

(ert-deftest picture-is-a-file ()
  (with-lobe
   (goto-char (point-max))
   (insert "\n[Differentiable] float ramp(float2 p, float k) { return p.x * k; }")
   (backward-char 3)
   (let ((file (slanglens-render "k")))
     (should (buffer-has "*Messages*" file))
     (with-temp-buffer
       (insert-file-contents-literally file nil 1 4)
       (should (equal (buffer-string) "PNG"))))))

;;;; Crashes.  The server here is faulty/slanglens.

(ert-deftest the-found-settings-are-written ()
  (let ((default-directory (file-name-as-directory (make-temp-file (expand-file-name "~/project") t))))
    (write-region "int size = COUNT;\n" nil "main.slang")
    (write-region "slangc main.slang -DCOUNT=3 -o main.spv\n" nil "build.sh")
    (let ((source (find-file "main.slang")))
      (apply #'eglot (eglot--guess-contact))
      (unwind-protect
          (progn (slanglens-init)
                 (should (string-search "COUNT=3" (buffer-string))))
        (with-current-buffer source (eglot-shutdown (eglot-current-server) nil 60))
        (kill-buffer source)))))

(defun starts ()
  (with-temp-buffer
    (insert-file-contents "~/starts")
    (count-lines (point-min) (point-max))))

(defun reports (text)
  "Whether a diagnostic of this buffer has TEXT."
  (when (eglot-managed-p)
    (ignore-errors (eglot--signal-textDocument/didChange)
                   (flymake-start))
    (seq-some (lambda (found) (string-search text (flymake-diagnostic-text found))) (flymake-diagnostics))))

(defmacro with-bad-file (&rest body)
  "Run BODY in a file that makes the server crash as soon as it starts."
  `(let ((slanglens--crashes nil)
         (default-directory (file-name-as-directory (make-temp-file (expand-file-name "~/project") t))))
     (write-region "" nil "~/starts")
     (write-region "int crashByWrite;\n" nil "bad.slang")
     (write-region "int good = first;\n" nil "good.slang")
     (let ((good (find-file-noselect "good.slang"))
           (bad (find-file "bad.slang")))
       (unwind-protect
           (progn (ignore-errors (apply #'eglot (eglot--guess-contact)))
                  ,@body)
         (when (eglot-current-server) (eglot-shutdown (eglot-current-server) nil 60))
         (dolist (buffer (list good bad))
           (with-current-buffer buffer (set-buffer-modified-p nil))
           (kill-buffer buffer))))))

(ert-deftest a-bad-file-costs-one-crash ()
  (with-bad-file
   (eventually (reports "leaves this file alone"))
   (with-current-buffer good
     (replace-text "first" "second")
     (eventually (reports "second")))
   (replace-text "crashByWrite" "mended = third")
   (save-buffer)
   (eventually (reports "third"))
   (should (= (starts) 2))))

(ert-deftest a-server-that-always-crashes-is-given-up ()
  (write-region "" nil "~/forgetful")
  (unwind-protect
      (with-bad-file
       (eventually (buffer-has "*Messages*" "keeps crashing"))
       (should (= (starts) 8)))
    (delete-file "~/forgetful")))
