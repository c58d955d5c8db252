" Highlighting for the IR views.
syntax keyword slangirKeyword func struct global call out inout ref no_diff
syntax keyword slangirControl if else loop continuing switch case default block break continue return
syntax match slangirNumber /\<\d[0-9.e+-]*u\?/
syntax match slangirValue /[%@][[:alnum:]_.]\+/
syntax match slangirType /\<\(bool\|u\?int\|half\|float\|double\)\w*/
syntax region slangirString start=/"/ skip=/\\./ end=/"/
highlight default link slangirKeyword Keyword
highlight default link slangirControl Statement
highlight default link slangirNumber Number
highlight default link slangirValue Identifier
highlight default link slangirType Type
highlight default link slangirString String
let b:current_syntax = "slangir"
