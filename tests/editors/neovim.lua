-- Drives Neovim's own LSP commands through each feature, and the plug-in through a view that follows an edit.
local api = vim.api

local function eventually(what, condition)
  assert(vim.wait(30000, condition, 20), "never saw " .. what)
  io.stdout:write("ok: ", what, "\n")
end

local function text_of(buffer)
  return table.concat(api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function go_to(text)
  api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search("\\V" .. text) > 0, "no " .. text)
end

local function replace(old, new)
  go_to(old)
  local row, column = unpack(api.nvim_win_get_cursor(0))
  api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #old, { new })
end

local function other_buffer_with(text)
  for _, window in ipairs(api.nvim_list_wins()) do
    local buffer = api.nvim_win_get_buf(window)
    if buffer ~= api.nvim_get_current_buf() and text_of(buffer):find(text, 1, true) then
      return buffer, window
    end
  end
end

local function line_is(text)
  return function()
    return vim.trim(api.nvim_get_current_line()) == text
  end
end

local function buffer_has(text)
  return function()
    return text_of(0):find(text, 1, true) ~= nil
  end
end

-- Runs a command that fills the quickfix or the location list, and closes that again.
local function lists(what, command, text)
  local window = api.nvim_get_current_win()
  command()
  eventually(what, function()
    return vim.bo.buftype == "quickfix" and buffer_has(text)() or other_buffer_with(text) ~= nil
  end)
  api.nvim_set_current_win(window)
  vim.cmd("cclose | lclose")
end

local function floats(what, command, text)
  command()
  eventually(what, function()
    return other_buffer_with(text) ~= nil
  end)
  api.nvim_win_close(select(2, other_buffer_with(text)), true)
end

local function codes_of(file)
  return table.concat(vim.tbl_map(function(diagnostic)
    return diagnostic.code
  end, vim.diagnostic.get(vim.fn.bufadd(file))), " ")
end

local function test_reading()
  vim.cmd.edit("shapes.slang")
  local source = api.nvim_get_current_buf()
  eventually("skipped code dimmed, once", function()
    return codes_of("shapes.slang") == "L9010"
  end)
  eventually("the error of a closed file", function()
    return codes_of("passes.slang") == "E30015"
  end)
  go_to("coats)")
  eventually("a semantic token", function()
    return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos() or {}, 1, "type") == "parameter"
  end)
  vim.lsp.inlay_hint.enable()
  eventually("an inlay hint", function()
    return vim.tbl_get(vim.lsp.inlay_hint.get({ bufnr = 0 }), 1, "inlay_hint", "label") == ": float"
  end)
  vim.lsp.buf.document_highlight()
  eventually("highlights", function()
    return #api.nvim_buf_get_extmarks(0, api.nvim_create_namespace("nvim.lsp.references"), 0, -1, {}) == 2
  end)
  vim.wo.foldmethod, vim.wo.foldexpr, vim.wo.foldlevel = "expr", "v:lua.vim.lsp.foldexpr()", 9
  eventually("a fold", function()
    return vim.fn.foldlevel(11) == 1
  end)

  lists("the outline", vim.lsp.buf.document_symbol, "[Field] radius")
  lists("a symbol of the workspace", function()
    vim.lsp.buf.workspace_symbol("ggx")
  end, "lobe.slang")
  go_to("softplus(")
  lists("references in a closed file", vim.lsp.buf.references, "softplus(roughness)")
  lists("the callers", vim.lsp.buf.incoming_calls, "ggx")
  go_to("IShape")
  lists("the subtypes", function()
    vim.lsp.buf.typehierarchy("subtypes")
  end, "Disc")

  go_to("area();")
  vim.lsp.buf.implementation()
  eventually("the implementation", line_is("float area() { return 3.0 * radius * radius; }"))
  go_to("disc.area")
  vim.lsp.buf.type_definition()
  eventually("the type's definition", line_is("struct Disc : IShape"))
  go_to("float radius")
  vim.lsp.buf.definition()
  eventually("a built-in in a file of its own", function()
    return api.nvim_get_current_buf() ~= source and vim.bo.readonly
  end)
  api.nvim_set_current_buf(source)
end

local function test_editing()
  go_to("2.0)")
  floats("signature help", vim.lsp.buf.signature_help, "float paint(Disc disc, float coats)")
  vim.lsp.buf.format()
  assert(buffer_has("paint(disc, 2.0)")(), "the file was not formatted")
  go_to("radius;")
  vim.lsp.buf.rename("size")
  eventually("the rename", buffer_has("3.0 * size * size"))

  replace("disc.area", "disc.aera")
  eventually("the diagnostic, once", function()
    return vim.split(codes_of("shapes.slang"), "E30027")[2] and not vim.split(codes_of("shapes.slang"), "E30027")[3]
  end)
  vim.lsp.buf.code_action({ apply = true, context = { only = { "quickfix" } } })
  eventually("the quick fix", buffer_has("disc.area()"))

  vim.cmd("split shaping.slang")
  replace("softplus", "other")
  eventually("an importer follow an unsaved edit", function()
    return codes_of("shapes.slang"):find("E30015") ~= nil
  end)
  replace("other", "softplus")
  vim.cmd.close()

  replace("disc, 2.0", "disc, disc.si")
  go_to("i);")
  vim.fn.complete = function(_, items)
    vim.g.completed = items[1] and items[1].word
  end
  -- A script cannot wait in insert mode, which completion asks for.
  local get_mode = api.nvim_get_mode
  api.nvim_get_mode = function()
    return { mode = "i" }
  end
  vim.lsp.omnifunc(1, "")
  eventually("completion", function()
    return vim.g.completed == "size"
  end)
  api.nvim_get_mode = get_mode
end

local function test_derivatives()
  vim.cmd.edit("lobe.slang")
  local source = api.nvim_get_current_buf()
  eventually("the server attach", function()
    return #vim.lsp.get_clients({ bufnr = source }) == 1
  end)

  go_to("ggx(float")
  floats("a derivative in the hover", vim.lsp.buf.hover, "inout DifferentialPair<float> roughness")

  go_to("softplus)]")
  vim.lsp.buf.definition()
  eventually("the jump to the primal", line_is("float softplus(float x)"))
  api.nvim_set_current_buf(source)

  go_to("float a2")
  vim.cmd("SlangView ir")
  eventually("the view", function()
    return other_buffer_with("3.14159") ~= nil
  end)
  local view = other_buffer_with("3.14159")
  assert(vim.bo[view].filetype == "slangir" and not vim.bo[view].modifiable)

  api.nvim_buf_set_lines(source, 0, 0, false, vim.fn["repeat"]({ "" }, 10))
  replace("3.14159", "2.71875")
  eventually("the view follow an edit", function()
    return text_of(view):find("2.71875", 1, true) ~= nil
  end)
  api.nvim_exec_autocmds("CursorMoved", {})
  eventually("the matching line lit", function()
    local marks = api.nvim_buf_get_extmarks(view, api.nvim_get_namespaces()["slanglens.links"], 0, -1, {})
    return vim.iter(marks):any(function(mark)
      return api.nvim_buf_get_lines(view, mark[2], mark[2] + 1, true)[1]:find("2.71875", 1, true)
    end)
  end)

  local function is_stale(text)
    return function()
      return (vim.b[view].slanglens_problem or "current"):find(text, 1, true) ~= nil
    end
  end
  vim.cmd("silent! bwipeout! shaping.slang")
  local shaping = vim.fn.readfile("shaping.slang")
  vim.fn.writefile({ "[Differentiable] float softplus(float x) { return nothing; }" }, "shaping.slang")
  eventually("the view name an import that broke on disk", is_stale("shaping.slang:1"))
  vim.fn.writefile(shaping, "shaping.slang")
  eventually("the view recover", is_stale("current"))
  local lines = api.nvim_buf_get_lines(source, 0, -1, true)
  api.nvim_buf_set_lines(source, 0, -1, true, { "[Differentiable] float other(float x) { return x; }" })
  eventually("the view of a deleted function go stale", is_stale("ggx"))
  api.nvim_buf_set_lines(source, 0, -1, true, lines)
  eventually("the view find its function again", is_stale("current"))

  replace("alpha * alpha", "alpha * alpah")
  eventually("the diagnostic", function()
    local diagnostic = vim.diagnostic.get(source)[1]
    return diagnostic and diagnostic.code == "E30015" and diagnostic.lnum == api.nvim_win_get_cursor(0)[1] - 1
  end)
  eventually("the view marked as stale", function()
    return vim.b[view].slanglens_problem ~= nil and text_of(view):find("2.71875", 1, true) ~= nil
  end)
end

local function test_values()
  vim.fn.writefile(vim.fn.readfile(vim.fs.dirname(debug.getinfo(1).source:sub(2)) .. "/decay.slang"), "decay.slang")
  vim.cmd.edit("decay.slang")
  vim.lsp.inlay_hint.enable()
  local function draws(text)
    return function()
      vim.cmd("redraw")
      local hints = api.nvim_create_namespace("nvim.lsp.inlayhint")
      local marks = api.nvim_buf_get_extmarks(0, hints, 0, -1, { details = true })
      return vim.inspect(marks):find(text, 1, true) ~= nil
    end
  end
  eventually("a value and its gradient", draws("rate = 0.5 ∇ 6"))
  eventually("a branch that is not taken", function()
    return codes_of("decay.slang") == "L9013"
  end)
  replace("decay(8,", "decay(16,")
  eventually("values follow an edit", draws("amount = 2 .. 8"))
  go_to("amount *=")
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == "Show the values of trip 1 of 3"
    end,
  })
  eventually("the trip of a code action", draws("amount = 8 ∇ 0.25"))
  vim.cmd("SlangTrip 2")
  eventually("the trip of a command", draws("amount = 4 ∇ 0.5"))
  floats("a value in the hover", vim.lsp.buf.hover, "gradient = 0.5")
  vim.cmd("bwipeout!")
  vim.fn.delete("decay.slang")
end

local function test_picture()
  vim.cmd("new ramp.slang")
  api.nvim_buf_set_lines(0, 0, -1, true, { "[Differentiable] float ramp(float2 p, float k) { return p.x * k; }" })
  eventually("the server attach", function()
    return #vim.lsp.get_clients({ bufnr = 0 }) > 0
  end)
  local opened
  vim.ui.open = function(uri)
    opened = uri
    return vim.system({ "true" })
  end
  vim.cmd("SlangRender k")
  eventually("a picture opened", function()
    return opened ~= nil and vim.fn.readblob(vim.uri_to_fname(opened)):sub(2, 4) == "PNG"
  end)
  vim.cmd("bwipeout!")
end

-- The server here is faulty/slanglens.
local function test_init()
  vim.cmd("silent only! | edit! lobe.slang")
  vim.fn.rename("slangdconfig.json", "kept.json")
  vim.cmd("SlangInit")
  eventually("the settings that were found", function()
    return text_of(0):find("slanglens init", 1, true) ~= nil
  end)
  vim.cmd.bwipeout()
  vim.fn.delete("slangdconfig.json")
  vim.fn.rename("kept.json", "slangdconfig.json")
end

local function test_crashes()
  local function starts()
    return #vim.fn.readfile(vim.env.HOME .. "/starts")
  end
  local function reports(file, code)
    return function()
      return codes_of(file) == code
    end
  end
  vim.fn.writefile({ "the running server" }, vim.env.HOME .. "/starts")
  vim.cmd("silent only! | edit! lobe.slang")
  go_to("float a2")
  vim.cmd("SlangView ir")
  vim.fn.writefile({ "int crashByWrite;" }, "bad.slang")
  vim.cmd.split("bad.slang")
  eventually("the bad file set aside", reports("bad.slang", "L9009"))
  vim.cmd.wincmd("p")
  replace("3.14159", "1.61803")
  eventually("a view follow an edit after the crash", function()
    return other_buffer_with("1.61803") ~= nil
  end)
  vim.cmd.wincmd("p")
  replace("crashByWrite", "mended = missing")
  vim.cmd("silent write")
  eventually("the mended file checked again", reports("bad.slang", "E30015"))
  assert(starts() == 2, starts())

  local notices = ""
  vim.notify = function(text)
    notices = notices .. text
  end
  vim.fn.writefile({}, vim.env.HOME .. "/forgetful")
  replace("mended", "crashByWrite")
  eventually("the plug-in give up on a server that always crashes", function()
    return notices:find("keeps crashing") ~= nil
  end)
  assert(starts() == 8, starts())
  vim.cmd("edit!")
  eventually("a server after :edit", reports("bad.slang", "E30015"))
end

local passed, failure = xpcall(function()
  vim.lsp.enable("slanglens")
  test_reading()
  test_editing()
  test_derivatives()
  test_values()
  test_picture()
  test_init()
  test_crashes()
end, debug.traceback)
io.stderr:write(passed and "" or failure .. "\n")
vim.cmd(passed and "qall!" or "cquit!")
