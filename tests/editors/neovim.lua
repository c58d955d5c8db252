-- Drives Neovim through a diagnostic, a derivative hover, a jump to a primal, and a view that follows an edit.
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

local function test()
  vim.lsp.enable("slanglens")
  vim.cmd.edit("lobe.slang")
  local source = api.nvim_get_current_buf()
  eventually("the server attach", function()
    return #vim.lsp.get_clients({ bufnr = source }) == 1
  end)

  go_to("ggx(float")
  vim.lsp.buf.hover()
  eventually("a derivative in the hover", function()
    return other_buffer_with("inout DifferentialPair<float> roughness") ~= nil
  end)
  api.nvim_win_close(select(2, other_buffer_with("DifferentialPair")), true)

  go_to("softplus)]")
  vim.lsp.buf.definition()
  eventually("the jump to the primal", function()
    return api.nvim_get_current_line() == "float softplus(float x)"
  end)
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

  replace("alpha * alpha", "alpha * alpah")
  eventually("the diagnostic", function()
    local diagnostic = vim.diagnostic.get(source)[1]
    return diagnostic and diagnostic.code == "E30015" and diagnostic.lnum == api.nvim_win_get_cursor(0)[1] - 1
  end)
  eventually("the view marked as stale", function()
    return vim.b[view].slanglens_problem ~= nil and text_of(view):find("2.71875", 1, true) ~= nil
  end)
end

local passed, failure = xpcall(test, debug.traceback)
io.stderr:write(passed and "" or failure .. "\n")
vim.cmd(passed and "qall!" or "cquit!")
