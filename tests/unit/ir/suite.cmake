slanglens_unit_test(ir slanglens_opt)
