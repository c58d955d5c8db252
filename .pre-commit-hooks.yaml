# The executable comes from the PATH; `pip install` of its wheel puts it there.
- id: slanglens-check
  name: slanglens check
  description: Checks the whole folder, since an edit can break the files that import it.
  entry: slanglens check
  language: system
  files: '\.slangh?$|(^|/)slangdconfig\.json$'
  pass_filenames: false
- id: slanglens-format
  name: slanglens format
  description: Formats the Slang files that have changed.
  entry: slanglens format
  language: system
  files: '\.slangh?$'
