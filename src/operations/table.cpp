#include "operations/operation.hpp"

namespace homeroom::operations {

// Each is defined in the file of its name.
Operation calibrate();
Operation create();
Operation demo();
Operation doctor();
Operation grade();
Operation init();
Operation list_assignments();
Operation list_courses();
Operation list_modules();
Operation plan();
Operation prepare();

const std::vector<Operation>& all_operations() {
  static const std::vector<Operation> table{
      create(), plan(),    list_courses(), list_assignments(), list_modules(), grade(), calibrate(),
      init(),   prepare(), demo(),         doctor(),
  };
  return table;
}

}  // namespace homeroom::operations
