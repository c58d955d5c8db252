-- `:SlangView [VIEW [FUNCTION]]` keeps a view of the current file live in a split.
vim.api.nvim_create_user_command("SlangView", function(command)
  local subject = table.concat(command.fargs, " ", 2)
  require("slanglens.view").show(command.fargs[1], subject ~= "" and subject or nil)
end, {
  nargs = "*",
  desc = "Show a live view of this Slang file",
  complete = function(prefix)
    return require("slanglens.view").complete(prefix)
  end,
})

-- `:SlangRender [PARAMETER]` opens a picture of the shader at the cursor, with its derivative by the parameter.
vim.api.nvim_create_user_command("SlangRender", function(command)
  local client = vim.lsp.get_clients({ bufnr = 0, name = "slanglens" })[1]
  if not client then
    return vim.notify("slanglens is not attached to this buffer", vim.log.levels.ERROR)
  end
  local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
  local argument = { uri = at.textDocument.uri, position = at.position, derivative = command.fargs[1] }
  client:request("workspace/executeCommand", { command = "slanglens.render", arguments = { argument } })
end, { nargs = "?", desc = "Open a picture of this shader" })

-- `:SlangTrip [N]` shows the values of that trip of the loop at the cursor, and 0 those of all.
vim.api.nvim_create_user_command("SlangTrip", function(command)
  require("slanglens.values").choose_trip(tonumber(command.args))
end, { nargs = "?", desc = "Choose the trip whose values this loop shows" })

vim.api.nvim_create_user_command("SlangInit", function()
  local client = vim.lsp.get_clients({ name = "slanglens", bufnr = 0 })[1]
  if not client then
    return vim.notify("Open a Slang file of the project first", vim.log.levels.ERROR)
  end
  client:exec_cmd({ title = "init", command = "slanglens.init", arguments = { { uri = vim.uri_from_bufnr(0) } } })
end, { desc = "Write a slangdconfig.json from what the project says" })
