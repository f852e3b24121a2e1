#include "operations/operation.hpp"

namespace homeroom::operations {

// Each is defined in the file of its name or subject.
Operation calibrate();
Operation create();
Operation demo();
Operation doctor();
Operation grade();
Operation ingest();
Operation init();
Operation list_documents();
Operation list_assignments();
Operation list_courses();
Operation list_modules();
Operation plan();
Operation prepare();
Operation remove_document();
Operation search_documents();
Operation search_modules();

const std::vector<Operation>& all_operations() {
  static const std::vector<Operation> table{
      create(),
      plan(),
      list_courses(),
      list_assignments(),
      list_modules(),
      search_modules(),
      search_documents(),
      ingest(),
      list_documents(),
      remove_document(),
      grade(),
      calibrate(),
      init(),
      prepare(),
      demo(),
      doctor(),
  };
  return table;
}

}  // namespace homeroom::operations
