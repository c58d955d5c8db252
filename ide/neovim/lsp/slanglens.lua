-- The configuration that `vim.lsp.enable("slanglens")` reads.
return {
  cmd = { "slanglens", "serve", "--stdio" },
  filetypes = { "shaderslang" },
  root_markers = { "slangdconfig.json", ".git" },
  on_exit = require("slanglens.restart").on_exit,
  handlers = {
    ["textDocument/inlayHint"] = require("slanglens.values").on_hints,
    ["slanglens/outdated"] = function()
      vim.api.nvim_exec_autocmds("User", { pattern = "SlanglensOutdated" })
    end,
  },
  commands = {
    -- Lenses and code actions would otherwise open a file on disk, which does not follow edits.
    ["slanglens.showView"] = function(command, context)
      local choice = vim.deepcopy(command.arguments[1])
      choice.uri = nil
      if not choice.view then
        return require("slanglens.view").show()
      end
      require("slanglens.view").open(context.bufnr, choice)
    end,
    ["slanglens.debug"] = function(command)
      local found, dap = pcall(require, "dap")
      if not (found and dap.adapters.slanglens) then
        return vim.notify("Debugging needs nvim-dap, with the adapter slanglens", vim.log.levels.ERROR)
      end
      dap.run(command.arguments[1])
    end,
  },
}
