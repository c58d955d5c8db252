;;; slanglens.el --- Slang editing with live views  -*- lexical-binding: t; -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1") (eglot "1.9"))
;; Keywords: languages

;;; Commentary:

;; A major mode for Slang that Eglot connects to slanglens, and the command
;; `slanglens-view', which keeps a derivative, the IR or target code live in
;; another window.

;;; Code:

(require 'cc-mode)
(require 'eglot)
(require 'hl-line)
(require 'seq)

(defgroup slanglens nil "Slang editing with live views." :group 'languages)

(defcustom slanglens-program "slanglens"
  "The slanglens executable."
  :type 'string :risky t)

(defface slanglens-linked-line '((t :inherit hl-line :extend t))
  "Lines that match point in the other window.")

;;;; The major mode

(defconst slanglens--keywords
  `((,(regexp-opt '("associatedtype" "bwd_diff" "cbuffer" "defer" "discard" "each" "expand" "extension"
                    "func" "fwd_diff" "groupshared" "implementing" "import" "in" "inout" "interface"
                    "internal" "let" "module" "no_diff" "out" "property" "typealias" "uniform" "var"
                    "where" "__include" "__init" "__subscript")
                  'symbols)
     . font-lock-keyword-face)
    ("\\_<\\(?:bool\\|u?int\\|half\\|float\\|double\\)\\(?:[1-4]\\(?:x[1-4]\\)?\\)?\\_>" . font-lock-type-face)
    ("^\\s-*\\[+\\([[:alpha:]_:]+\\)" 1 font-lock-preprocessor-face)))

;;;###autoload
(define-derived-mode slanglens-mode c++-mode "Slang"
  "Major mode for the Slang shading language."
  (font-lock-add-keywords nil slanglens--keywords))

;;;###autoload
(add-to-list 'auto-mode-alist '("\\.slangh?\\'" . slanglens-mode))

;;;; The server

(defclass slanglens-server (eglot-lsp-server) ()
  :documentation "A connection to slanglens.")

(add-to-list 'eglot-server-programs
             `(((slanglens-mode :language-id "slang"))
               . ,(lambda (&rest _) (list 'slanglens-server slanglens-program "serve" "--stdio"))))

;; A bad file is tried again as it is saved, which can cost five crashes in two minutes.
(defconst slanglens--crash-limit 8)
(defconst slanglens--crash-period 300 "In seconds.")
(defvar slanglens--crashes nil "Each server that has crashed lately, with the time.")

(cl-defmethod eglot--inhibit-autoreconnect ((server slanglens-server))
  "Count the crash of SERVER, and return whether no new one should start.
Eglot gives up on a server that dies in its first seconds.  That is when a bad
file on disk strikes, and the next server would avoid the file."
  (let ((project (eglot--project server))
        (now (float-time)))
    (setq slanglens--crashes
          (seq-filter (lambda (crash) (< (- now (cdr crash)) slanglens--crash-period)) slanglens--crashes))
    (setf (alist-get server slanglens--crashes) now)
    (cond ((not eglot-autoreconnect))
          ((>= (seq-count (lambda (crash) (equal (eglot--project (car crash)) project)) slanglens--crashes)
               slanglens--crash-limit)
           (message "slanglens keeps crashing, and is now stopped.  To try again, run M-x eglot")
           t))))

(defun slanglens--watch (server)
  "See to it that Eglot hears when SERVER dies.
Emacs can miss the end of a process that dies in the handshake.  Deleting the
process makes it report that end."
  (when (slanglens-server-p server)
    (letrec ((process (jsonrpc--process server))
             (timer (run-at-time 1 1 (lambda ()
                                       (unless (process-live-p process)
                                         (cancel-timer timer)
                                         ;; This starts the next server, which may die too.
                                         (ignore-errors (delete-process process))))))))))

(add-hook 'eglot-server-initialized-hook #'slanglens--watch)

;;;###autoload
(defun slanglens-init ()
  "Write a slangdconfig.json from what the project says, and visit it."
  (interactive)
  (let ((uri (jsonrpc-request
              (or (eglot-current-server) (user-error "Start the server first, with M-x eglot"))
              :workspace/executeCommand
              `(:command "slanglens.init" :arguments [,(eglot--TextDocumentIdentifier)]))))
    (find-file (eglot--uri-to-path uri))))

;;;; Inline values

(cl-defmethod eglot-client-capabilities ((_server slanglens-server))
  "Say that hints can be refreshed, since an edit changes values far from it."
  (let ((capabilities (copy-tree (cl-call-next-method))))
    (plist-put capabilities :workspace
               (plist-put (plist-get capabilities :workspace) :inlayHint '(:refreshSupport t)))))

(cl-defmethod eglot-handle-request ((server slanglens-server) (_method (eql workspace/inlayHint/refresh)) &key)
  "Ask SERVER again for the hints of each of its buffers."
  (dolist (buffer (eglot--managed-buffers server))
    (with-current-buffer buffer
      (when (and (bound-and-true-p eglot-inlay-hints-mode) (fboundp 'eglot--update-hints-1))
        (save-restriction
          (widen)
          (eglot--update-hints-1 (point-min) (point-max)))))))

(defun slanglens--remove-values (&rest _)
  "Remove the inline values, since Eglot sends no edit until typing pauses."
  (when (bound-and-true-p eglot-inlay-hints-mode)
    (dolist (overlay (overlays-in (point-min) (point-max)))
      (when (and (overlay-get overlay 'eglot--inlay-hint)
                 (string-match-p " = \\|\\` ?returns " (or (overlay-get overlay 'after-string) "")))
        (delete-overlay overlay)))))

;;;###autoload
(defun slanglens-trip (number)
  "Show the values of trip NUMBER of the loop at point, or with 0 those of all."
  (interactive "NTrip (0 for all): ")
  (jsonrpc-request (or (eglot-current-server) (user-error "Start the server first, with M-x eglot"))
                   :workspace/executeCommand
                   `(:command "slanglens.chooseTrip"
                              :arguments [(:uri ,(plist-get (eglot--TextDocumentIdentifier) :uri)
                                                :position ,(eglot--pos-to-lsp-position) :number ,number)])
                   :deferred :workspace/executeCommand))

;;;; Live views

(defvar slanglens--views nil "The buffers that show views.")
(defvar slanglens--links nil "The overlays on lines that match point.")
(defvar-local slanglens--source nil "The buffer that this view is of.")
(defvar-local slanglens--id nil "Which view this is.")
(defvar-local slanglens--anchor nil "A marker in the function that is shown, or nil.")
(defvar-local slanglens--function nil "The name of that function, so that no other takes its place.")
(defvar-local slanglens--mappings nil "The source range behind each line.")
(defvar-local slanglens--request 0 "Counts requests, so that a late answer is dropped.")
(dolist (variable '(slanglens--source slanglens--id slanglens--anchor slanglens--function slanglens--request))
  (put variable 'permanent-local t))

(defun slanglens--params (position)
  "Return the parameters that name this buffer and POSITION, which may be nil."
  `(:textDocument ,(eglot--TextDocumentIdentifier)
                  ,@(when position (list :position (eglot--pos-to-lsp-position position)))))

(defun slanglens--set-problem (problem)
  "Mark the current view as stale because of PROBLEM."
  (setq slanglens--mappings nil
        header-line-format (propertize (concat "Stale, " (string-replace "%" "%%" problem)) 'face 'warning)))

(defun slanglens--display (emitted)
  "Show EMITTED, an answer of the server, in the current view."
  (let ((text (plist-get emitted :text))
        (failure (seq-find (lambda (item) (eq (plist-get item :severity) 1)) (plist-get emitted :diagnostics))))
    (if (and failure (string= text ""))
        (slanglens--set-problem
         (format "%s:%d: %s" (file-name-nondirectory (url-unhex-string (plist-get failure :uri)))
                 (1+ (slanglens--line failure)) (plist-get failure :message)))
      (when (eq major-mode 'fundamental-mode)
        ;; Without hooks, so that no language server starts for generated code.
        (delay-mode-hooks (if (equal (plist-get emitted :languageId) "spirv") (asm-mode) (slanglens-mode)))
        (font-lock-mode))
      (let ((inhibit-read-only t)
            (places (mapcar (lambda (window) (list window (window-start window) (window-point window)))
                            (get-buffer-window-list nil nil t))))
        (erase-buffer)
        (insert text)
        (pcase-dolist (`(,window ,start ,point) places)
          (set-window-start window start)
          (set-window-point window point)))
      (setq slanglens--mappings (plist-get emitted :mappings)
            header-line-format nil))))

(defun slanglens--line (item)
  "Return the line, from 0, on which the range of ITEM starts."
  (plist-get (plist-get (plist-get item :range) :start) :line))

(defun slanglens--refresh (view)
  "Ask the server for the text of the buffer VIEW again."
  (with-current-buffer view
    (let* ((request (setq slanglens--request (1+ slanglens--request)))
           (id slanglens--id)
           (anchor slanglens--anchor)
           (name slanglens--function)
           (in-view (lambda (function)
                      (lambda (answer)
                        (when (buffer-live-p view)
                          (with-current-buffer view
                            (when (= request slanglens--request) (funcall function answer))))))))
      (when (buffer-live-p slanglens--source)
        (with-current-buffer slanglens--source
          (when-let ((server (eglot-current-server)))
            (eglot--signal-textDocument/didChange)
            (jsonrpc-async-request
             server :slanglens/emit `(:view ,id :function ,name ,@(slanglens--params anchor))
             ;; Otherwise a late answer is dropped, and the view is out of date with no mark.
             :timeout nil
             :success-fn (funcall in-view #'slanglens--display)
             :error-fn (funcall in-view (lambda (failure) (slanglens--set-problem (plist-get failure :message)))))))))))

(defun slanglens--after-change (&rest _)
  "Refresh every view once the current command is done, since any of them may import this file."
  (when (and slanglens--views (eglot-managed-p))
    (cancel-function-timers #'slanglens--refresh-all)
    (run-with-timer 0 nil #'slanglens--refresh-all (current-buffer))))

(defun slanglens--refresh-all (edited)
  "Send the changes of the buffer EDITED, and refresh every view."
  (when (buffer-live-p edited)
    (with-current-buffer edited (eglot--signal-textDocument/didChange)))
  (setq slanglens--views (seq-filter #'buffer-live-p slanglens--views))
  (mapc #'slanglens--refresh slanglens--views))

(cl-defmethod eglot-handle-notification (_server (_method (eql slanglens/outdated)) &rest _)
  "Refresh every view, since the disk or the settings have changed."
  (slanglens--refresh-all nil))

(add-hook 'eglot-connect-hook (lambda (_server) (slanglens--refresh-all nil)))

(defun slanglens--light (buffer lines)
  "Highlight LINES, counted from 0, in BUFFER, and bring the first into sight."
  (with-current-buffer buffer
    (dolist (line (reverse lines))
      (let ((start (save-excursion (goto-char (point-min)) (line-beginning-position (1+ line)))))
        (push (make-overlay start (save-excursion (goto-char start) (line-beginning-position 2))) slanglens--links)
        (overlay-put (car slanglens--links) 'face 'slanglens-linked-line)
        (when-let ((window (get-buffer-window buffer))) (set-window-point window start))))))

(defun slanglens--link ()
  "Highlight the lines that match point, in the views of this source or in the source of this view."
  (mapc #'delete-overlay slanglens--links)
  (setq slanglens--links nil)
  (dolist (view (seq-filter #'buffer-live-p slanglens--views))
    (let ((source (buffer-local-value 'slanglens--source view)))
      (when (and (buffer-live-p source) (memq (current-buffer) (list view source)))
        (let* ((in-view (eq (current-buffer) view))
               (here (1- (line-number-at-pos nil t)))
               (uri (with-current-buffer source (url-unhex-string (plist-get (eglot--TextDocumentIdentifier) :uri))))
               (lines nil))
          (seq-doseq (mapping (buffer-local-value 'slanglens--mappings view))
            (let ((source-line (slanglens--line mapping))
                  (view-line (plist-get mapping :line)))
              (when (and (= here (if in-view view-line source-line))
                         (equal uri (url-unhex-string (plist-get mapping :uri))))
                (push (if in-view source-line view-line) lines))))
          (slanglens--light (if in-view source view) (nreverse lines)))))))

(defun slanglens--choices ()
  "Ask the server which views there are, and which function point is in."
  (jsonrpc-request (or (eglot-current-server) (user-error "Start the server first, with M-x eglot"))
                   :slanglens/views (slanglens--params (point))
                   :deferred :slanglens/views))

;;;###autoload
(defun slanglens-view (id)
  "Keep the view ID of the function at point live in another window, and return its buffer.
Outside functions, the view is of the file's entry point."
  (interactive
   (list (completing-read "View: "
                          (seq-map (lambda (view) (plist-get view :id))
                                   (seq-remove (lambda (view) (equal (plist-get view :languageId) "binary"))
                                               (plist-get (slanglens--choices) :views)))
                          nil t)))
  (let* ((function (plist-get (slanglens--choices) :function))
         (anchor (and function (point-marker)))
         (source (current-buffer))
         (view (get-buffer-create (format "*%s: %s*" (or function (buffer-name)) id))))
    (with-current-buffer view
      (setq slanglens--source source slanglens--id id slanglens--anchor anchor slanglens--function function
            buffer-read-only t)
      (buffer-disable-undo))
    (add-to-list 'slanglens--views view)
    (add-hook 'post-command-hook #'slanglens--link)
    (slanglens--refresh view)
    (display-buffer view '((display-buffer-reuse-window display-buffer-in-direction) (direction . right)))
    view))

;;;###autoload
(defun slanglens-render (&optional parameter)
  "Show a picture of the shader at point in another window, and return its file.
With a prefix argument, ask for a PARAMETER and show the derivative by it too."
  (interactive (list (and current-prefix-arg (read-string "Derivative by: "))))
  (let* ((argument `(:uri ,(plist-get (eglot--TextDocumentIdentifier) :uri)
                          :position ,(eglot--pos-to-lsp-position) :derivative ,parameter :show :json-false))
         (uri (jsonrpc-request (or (eglot-current-server) (user-error "Start the server first, with M-x eglot"))
                               :workspace/executeCommand `(:command "slanglens.render" :arguments [,argument])
                               :deferred :workspace/executeCommand :timeout 600))
         (file (eglot--uri-to-path uri)))
    (if (and (string-suffix-p ".png" file) (not (display-images-p)))
        (message "The picture is in %s" file)
      (with-current-buffer (find-file-noselect file t)
        (revert-buffer t t)
        (display-buffer (current-buffer))))
    file))

(add-hook 'slanglens-mode-hook
          (lambda ()
            (add-hook 'after-change-functions #'slanglens--after-change nil t)
            (add-hook 'after-change-functions #'slanglens--remove-values nil t)))

(provide 'slanglens)
;;; slanglens.el ends here
