-- Drives nvim-dap with the lines of docs/debugging.md, which MANUAL names, and then from the plug-in's lens.
assert(loadstring(table.concat(vim.fn.readfile(vim.env.MANUAL), "\n"):match("```lua\n(.-)```")))()
local dap = require("dap")

local function stops_in(name, line, action)
  action()
  assert(vim.wait(30000, function()
    local frame = dap.session() and dap.session().current_frame
    return frame and frame.name == name and frame.line == line and frame.scopes and frame.scopes[1].variables
  end, 20), ("never stopped at %s, line %d"):format(name, line))
  assert(vim.fn.line(".") == line, "the cursor did not follow")
  io.stdout:write("ok: ", name, ", line ", line, "\n")
end

local function value_of(name)
  for _, variable in ipairs(dap.session().current_frame.scopes[1].variables) do
    if variable.name == name then
      return tonumber(variable.value)
    end
  end
end

local function test()
  vim.lsp.enable("slanglens")
  vim.cmd.edit("falloff.slang")
  vim.api.nvim_win_set_cursor(0, { 5, 0 })
  dap.toggle_breakpoint()
  vim.fn.input = function()
    return "falloff(2)"
  end
  stops_in("falloff (forward sweep)", 4, dap.continue)
  stops_in("falloff (forward sweep)", 5, dap.continue)
  stops_in("falloff (backward sweep)", 5, dap.continue)
  stops_in("falloff (backward sweep)", 4, dap.step_over)
  assert(value_of("squared.grad") == -0.0625, "the gradient is wrong")
  stops_in("falloff (backward sweep)", 5, dap.step_back)
  dap.terminate()
  assert(vim.wait(30000, function()
    return not dap.session() and vim.lsp.get_clients({ bufnr = 0 })[1]
  end, 20), "the session never ended")

  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local document = { textDocument = vim.lsp.util.make_text_document_params() }
  local lens = vim.iter(client:request_sync("textDocument/codeLens", document, 30000).result):find(function(each)
    return each.command.title == "debug"
  end)
  stops_in("falloff (forward sweep)", 4, function()
    client:exec_cmd(lens.command, { bufnr = 0 })
  end)
  assert(value_of("d") == 4, "the lens did not launch its example")
end

vim.schedule(function()
  local passed, problem = xpcall(test, debug.traceback)
  io.stdout:write(passed and "passed" or problem, "\n")
  vim.cmd(passed and "qall!" or "cquit")
end)
